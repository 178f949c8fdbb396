// Reading the user's mail. The server parses it, so it goes there raw, and encrypted mail stays encrypted.

/** @param {Message} message */
export async function rawOf(message) {
  return /** @type {File} */ (await messenger.messages.getRaw(message.id, { data_format: "File", decrypt: false }));
}

/** By lower-case name. @param {Message} message @returns {Promise<Record<string, string[] | undefined>>} */
export async function headersOf(message) {
  return (await messenger.messages.getFull(message.id, { decrypt: false })).headers ?? {};
}

export async function ownAddresses() {
  return (await messenger.identities.list()).flatMap(({ email }) => (email?.includes("@") ? [email] : []));
}

/** The one message that a tab shows. @param {number} tabId */
export async function shownIn(tabId) {
  const list = /** @type {unknown} */ (await messenger.messageDisplay.getDisplayedMessages(tabId));
  const { messages } = /** @type {messenger.messages.MessageList} */ (list);
  return messages.length === 1 ? messages[0] : undefined;
}

/** @param {Parameters<typeof messenger.messages.query>[0]} query */
export async function* matching(query) {
  let page = /** @type {messenger.messages.MessageList} */ (await messenger.messages.query(query));
  yield* page.messages;
  while (page.id) {
    page = await messenger.messages.continueList(page.id);
    yield* page.messages;
  }
}

/** @param {Parameters<typeof messenger.messages.query>[0]} [query] */
export async function* inSentFolders(query) {
  for (const folder of await messenger.folders.query({ specialUse: ["sent"] })) {
    yield* matching({ ...query, folderId: folder.id, includeSubFolders: false });
  }
}

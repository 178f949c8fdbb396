// Opening a reply. Sending is the user's own act: the add-on has no permission for it.

import { headersOf } from "./mail.js";

/** @param {number} messageId @param {Suggestion} suggestion */
export async function openReply(messageId, suggestion) {
  const identity = await identityFor(await messenger.messages.get(messageId));
  const tab = await messenger.compose.beginReply(messageId, "replyToSender", { identityId: identity?.id });
  if (tab.id !== undefined) {
    await messenger.scripting.executeScript({ target: { tabId: tab.id }, func: typeAtTop, args: [suggestion] });
  }
}

/** The identity that the message was written to, or else its account's own. @param {Message} message */
async function identityFor(message) {
  const headers = await headersOf(message);
  const recipients = ["to", "cc", "x-original-to", "delivered-to"].flatMap((name) => headers[name] ?? []);
  const all = await messenger.identities.list();
  const ofAccount = all.filter(({ accountId }) => accountId === message.folder?.accountId);
  for (const { email } of await messenger.messengerUtilities.parseMailboxString(recipients.join(","))) {
    const named = [...ofAccount, ...all].find((identity) => identity.email?.toLowerCase() === email?.toLowerCase());
    if (named) return named;
  }
  return ofAccount[0];
}

/** Runs in the editor. Setting the whole body instead would rewrite the quote and the signature.
 * @param {Suggestion} suggestion */
function typeAtTop({ draft, text }) {
  const [block, { body }] = [document.createElement("div"), document];
  const textEnd = draft.includes(text) ? draft.indexOf(text) + text.length : draft.length;
  const [upToSignOff, signOff] = [draft.slice(0, textEnd), draft.slice(textEnd)].map(asNodes);
  block.append(...upToSignOff, ...signOff);
  // Thunderbird may have left empty lines to type in.
  while (body.firstChild && !body.firstChild.textContent?.trim() && !hasPicture(body.firstChild)) {
    body.firstChild.remove();
  }
  body.prepend(block, document.createElement("br"));
  getSelection()?.collapse(block, upToSignOff.length);
  scrollTo(0, 0);

  /** @param {string} lines */
  function asNodes(lines) {
    return lines.split("\n").flatMap((line, place) => (place ? [document.createElement("br"), line] : [line]));
  }

  /** @param {Node} node */
  function hasPicture(node) {
    return node instanceof Element && (node.matches("img") || node.querySelector("img"));
  }
}

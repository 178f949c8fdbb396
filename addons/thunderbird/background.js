// Thunderbird stops this script when it is idle, so all state is in storage.

import { catchUp } from "./learning.js";
import { shownIn } from "./mail.js";
import { offerFor } from "./offer.js";
import { openReply } from "./reply.js";

const BAR = ["bar-style.js", "bar.js"];

messenger.runtime.onInstalled.addListener(async ({ reason }) => {
  await addBar();
  if (reason === "install") await messenger.runtime.openOptionsPage();
});
messenger.runtime.onStartup.addListener(addBar);

messenger.runtime.onMessage.addListener(async (request, { tab }) => {
  if (request.wants === "setup") return messenger.runtime.openOptionsPage();
  if (request.wants === "reply") return openReply(request.messageId, request.suggestion);
  const message = tab?.id === undefined ? undefined : await shownIn(tab.id);
  const offer = message ? await offerFor(message) : {};
  if (offer.suggestions) catchUp().catch(console.info);
  return offer;
});

messenger.commands.onCommand.addListener((command, { id }) => {
  // It fails in a tab that shows no message.
  if (id !== undefined) messenger.tabs.sendMessage(id, { choose: Number(command.at(-1)) - 1 }).catch(() => {});
});

messenger.compose.onAfterSend.addListener(async (_, { headerMessageId, messages: [copy], error }) => {
  const id = headerMessageId ?? copy?.headerMessageId;
  if (id && !error) await catchUp([{ id, folderId: copy?.folder?.id, looks: 0 }]).catch(console.info);
});

/** To messages from now on, and to those already open. */
async function addBar() {
  const { messageDisplay, executeScript } = messenger.scripting;
  if (!(await messageDisplay.getRegisteredScripts()).length) {
    await messageDisplay.registerScripts([{ id: "bar", js: BAR, runAt: "document_end" }]);
  }
  for (const { id, type } of await messenger.tabs.query({})) {
    if (id !== undefined && ["mail", "messageDisplay"].includes(type ?? "") && (await shownIn(id))) {
      await executeScript({ target: { tabId: id }, files: BAR }).catch(console.info);
    }
  }
}

// What to show under a message.

import { ownAddresses, rawOf } from "./mail.js";
import { call, Refused, Unavailable } from "./server.js";

const NOT_TO_ANSWER = ["drafts", "junk", "outbox", "sent", "templates"];

/** @param {Message} message @returns {Promise<Offer>} */
export async function offerFor(message) {
  if (!(await invitesReply(message))) return {};
  try {
    const query = new URLSearchParams((await ownAddresses()).map((address) => ["me", address]));
    const raw = new Blob([await rawOf(message)], { type: "message/rfc822" });
    const { suggestions } = await call("POST", `/v1/suggest?${query}`, raw);
    return { messageId: message.id, suggestions };
  } catch (error) {
    if (error instanceof Refused) {
      return error.isFinal ? {} : { notice: { text: `smartreply: ${error.message}`, action: "retry" } };
    }
    if (!(error instanceof Unavailable)) throw error;
    const { message: text, command, trouble } = error;
    return { notice: trouble === "down" ? { text, command, action: "retry" } : { text, action: "setup" } };
  }
}

/** A message that was opened from a file has no folder, and Thunderbird lets no add-on reply to it.
 * @param {Message} message */
async function invitesReply({ folder, junk }) {
  if (!folder?.accountId || junk || folder.specialUse?.some((use) => NOT_TO_ANSWER.includes(use))) return false;
  const account = await messenger.accounts.get(folder.accountId, false);
  return !["nntp", "rss"].includes(account?.type ?? "");
}

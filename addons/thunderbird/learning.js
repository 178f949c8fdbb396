// Teaching the server the user's replies. It knows a lesson by its Message-ID, so a second time changes nothing.

import { headersOf, inSentFolders, matching, ownAddresses, rawOf } from "./mail.js";
import { call, Refused, verifiedCode } from "./server.js";

const NEWEST = 5000;
/** A server may take a while to file a sent message. */
const LOOKS = 5;

/** @typedef {{ id: string, folderId?: string, looks: number }} Waiting A sent message that is not learned yet. */
/** @typedef {{ reply: Message, original?: Message }} Pair */

/** Yields the counts so far, first with nothing done, and then after each reply.
 * @param {AbortSignal} signal */
export async function* learnSentFolders(signal) {
  await verifiedCode();
  const sent = [];
  for await (const message of inSentFolders()) sent.push(message);
  sent.sort((one, other) => Number(one.date) - Number(other.date));
  const { pairs, unreadable } = await paired(sent.slice(-NEWEST), signal);
  const counts = { total: pairs.length + unreadable, learned: 0, orphaned: 0, unusable: unreadable };
  yield counts;
  for (const pair of pairs) {
    signal.throwIfAborted();
    counts[await learn(pair)] += 1;
    yield counts;
  }
}

/** Learn what was sent since the server last answered, and with it a message that has just gone out.
 * @param {Waiting[]} [more] */
export function catchUp(more = []) {
  return navigator.locks.request("waiting", async () => {
    /** @type {Waiting[]} */
    const waiting = [...((await messenger.storage.local.get("waiting")).waiting ?? []), ...more].slice(-NEWEST);
    for (const sent of [...waiting]) {
      await messenger.storage.local.set({ waiting });
      await verifiedCode();
      const query = { headerMessageId: sent.id };
      const copies = sent.folderId ? matching({ ...query, folderId: sent.folderId }) : inSentFolders(query);
      const { value: copy } = await copies.next().catch(() => ({ value: undefined }));
      for (const pair of copy ? (await paired([copy])).pairs : []) await learn(pair);
      if (copy || ++sent.looks >= LOOKS) waiting.splice(waiting.indexOf(sent), 1);
      await messenger.storage.local.set({ waiting });
    }
  });
}

/** The replies among some sent messages, each with what it answers. @param {Message[]} sent
 * @param {AbortSignal} [signal] */
async function paired(sent, signal) {
  /** @type {Map<Message, string>} */
  const answered = new Map();
  let unreadable = 0;
  for (const message of sent) {
    signal?.throwIfAborted();
    const headers = await headersOf(message).catch(() => void unreadable++);
    const id = /<([^<>]+)>/.exec(headers?.["in-reply-to"]?.[0] ?? "")?.[1];
    if (id && !headers?.["x-forwarded-message-id"]) answered.set(message, id);
  }
  const originals = await byMessageId(new Set(answered.values()));
  return { pairs: Array.from(answered, ([reply, id]) => ({ reply, original: originals.get(id) })), unreadable };
}

/** In one pass, since each of Thunderbird's queries walks through all mail. @param {Set<string>} ids */
async function byMessageId(ids) {
  /** @type {Map<string, Message>} */
  const found = new Map();
  for await (const message of ids.size ? matching(ids.size === 1 ? { headerMessageId: [...ids][0] } : {}) : []) {
    if (ids.has(message.headerMessageId)) found.set(message.headerMessageId, message);
  }
  return found;
}

/** @param {Pair} pair */
async function learn({ reply, original }) {
  if (!original) return "orphaned";
  const raws = await Promise.all([original, reply].map((message) => rawOf(message).then(base64))).catch(() => null);
  if (!raws) return "unusable";
  const lesson = { id: reply.headerMessageId, raw: raws[0], sent_raw: raws[1], me: await ownAddresses() };
  try {
    await call("POST", "/v1/learn", new Blob([JSON.stringify(lesson)], { type: "application/json" }));
    return "learned";
  } catch (error) {
    if (error instanceof Refused && error.isFinal) return "unusable";
    throw error;
  }
}

/** @param {File} file */
async function base64(file) {
  return new Uint8Array(await file.arrayBuffer()).toBase64();
}

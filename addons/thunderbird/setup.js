// The page that pairs and learns. The long work runs here, since an open page is never stopped for idleness.

import { learnSentFolders } from "./learning.js";
import { call, codeIn, pair, Unavailable, verifiedCode } from "./server.js";

const [pairing, learning] = ["pairing", "learning"].map(byId);
const [learn, stop, erase] = /** @type {HTMLButtonElement[]} */ (["learn", "stop", "erase"].map(byId));
const code = /** @type {HTMLInputElement} */ (byId("code"));
const progress = /** @type {HTMLProgressElement} */ (byId("progress"));

code.addEventListener("input", () => {
  const pasted = codeIn(code.value);
  if (pasted) showPairing(pair(pasted)).then(() => learn.focus());
  else show(pairing, code.value ? "A code is a port number, a dash, and 32 letters and digits." : "");
});

learn.addEventListener("click", async () => {
  const stopping = new AbortController();
  stop.onclick = () => stopping.abort(new Error("Stopped. What was learned so far is kept."));
  setBusy(true);
  show(learning, "Looking through your mail… Keep this tab open.");
  try {
    let summary = "";
    for await (const { total, learned, orphaned, unusable } of learnSentFolders(stopping.signal)) {
      Object.assign(progress, { max: total || 1, value: learned + orphaned + unusable });
      summary = `Learned from ${learned} of ${total} replies.`;
      if (orphaned) summary += ` ${orphaned} answered mail that is no longer here.`;
      if (unusable) summary += ` ${unusable} had no text that could be read.`;
      show(learning, summary);
    }
    show(learning, `Done. ${summary}`, "good");
  } catch (error) {
    showError(learning, error);
  }
  setBusy(false);
});

erase.addEventListener("click", async () => {
  if (!confirm("Erase all that smartreply has learned from you? Your mail is not touched.")) return;
  try {
    await messenger.storage.local.remove("waiting");
    await call("DELETE", "/v1/profile");
    show(learning, "Erased.", "good");
  } catch (error) {
    showError(learning, error);
  }
});

showPairing(verifiedCode());

/** @param {Promise<unknown>} attempt */
async function showPairing(attempt) {
  try {
    await attempt;
    Object.assign(code, { value: "", placeholder: "Paired. Paste another code to change." });
    show(pairing, "✓ Paired. Suggestions now appear under your messages.", "good");
    if (stop.hidden) learn.disabled = erase.disabled = false;
  } catch (error) {
    if (error instanceof Unavailable && error.trouble === "unpaired") code.focus();
    else showError(pairing, error);
  }
}

/** @param {boolean} isBusy */
function setBusy(isBusy) {
  learn.disabled = erase.disabled = isBusy;
  stop.hidden = progress.hidden = !isBusy;
  progress.removeAttribute("value");
  learning.ariaBusy = String(isBusy); // Or a screen reader would read out every count.
  (isBusy ? stop : learn).focus();
}

/** @param {HTMLElement} line @param {unknown} error */
function showError(line, error) {
  const command = error instanceof Unavailable && error.trouble === "down" ? ` ${error.command}` : "";
  show(line, `${error instanceof Error ? error.message : error}${command}`, "bad");
}

/** @param {HTMLElement} line @param {string} textContent */
function show(line, textContent, className = "") {
  Object.assign(line, { textContent, className });
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

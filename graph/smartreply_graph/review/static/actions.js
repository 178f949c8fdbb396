// An action takes its replies, and the state that they showed, at the moment of the key. Saving follows in turn.

import { ask } from "./dialog.js";
import { current, isInView, kept, mark, point, refresh, repliesOf, rowOf, rows, setTicks, step, ticked } from "./rows.js";
import { $, $$, enqueue, fail, isLastJob, notify, request } from "./server.js";

const VERDICTS = { approve: "Approve", block: "Block", clear: "Clear", seed: "Make a seed of", take_back: "Take back" };

// Each tab undoes its own edits.
const edits = JSON.parse(sessionStorage[document.baseURI] ?? "[]");
const unsent = new Set();
const remember = () => (sessionStorage[document.baseURI] = JSON.stringify(edits));

const textOf = (row, part) => $(part, row)?.textContent ?? "";
const statesOf = (chosen) => Object.fromEntries(chosen.map(({ dataset }) => [dataset.id, dataset.state]));

function named(chosen) {
  const names = chosen.slice(0, 2).map((row) => textOf(row, ".title") || textOf(row, ".text"));
  const quoted = names.map((text) => `“${text.length > 60 ? `${text.slice(0, 59)}…` : text}”`);
  return chosen.length > 2 ? `${quoted.join(", ")} and ${chosen.length - 2} more` : quoted.join(" and ");
}

// What this tab did itself is no surprise to the actions that wait behind it.
function follow(states) {
  for (const [id, state] of Object.entries(states)) {
    for (const { seen } of unsent) if (id in seen) seen[id] = state;
    if (rowOf(id)) rowOf(id).dataset.state = state;
  }
}

// `then` gets the error or else the answer, once the page shows the outcome.
function send(action, then) {
  const ids = Object.keys(action.seen);
  // Undo leads back to the intent's row, if the key was pressed there.
  const from = current() && repliesOf(current()).every(({ dataset }) => dataset.id in action.seen) ? current().dataset.row : ids[0];
  const markSaving = (isSaving) => ids.forEach((id) => rowOf(id)?.classList.toggle("saving", isSaving));
  ids.forEach((id) => kept.add(id));
  markSaving(true);
  unsent.add(action);
  enqueue(async () => {
    let [error, answer] = [];
    unsent.delete(action);
    try {
      answer = await (await request("act", action)).json();
      edits.push({ token: answer.token, done: answer.done, row: from ?? Object.keys(answer.states)[0], address: location.href });
      remember();
      follow(answer.states);
      Object.keys(answer.states).forEach((id) => kept.add(id));
      notify(answer.done);
      if (answer.intent && $("#intent")) history.replaceState(null, "", `intents/${answer.intent}`);
    } catch (refusal) {
      error = refusal;
    }
    if (isLastJob()) {
      await refresh().catch(fail);
      if (isLastJob()) $$(".saving").forEach((row) => row.classList.remove("saving"));
    }
    then(error, answer);
  });
}

function sendAtOnce(action, what) {
  send(action, (error) => {
    if (!error) return;
    fail(new Error(`could not ${what}: ${error.message}`));
    edits.push({ failed: what }); // Or an Undo that is meant for it would take back the one before.
    remember();
  });
}

function decide(kind, chosen) {
  const what = `${VERDICTS[kind]} ${named(chosen)}`;
  const action = { kind, seen: statesOf(chosen) };
  const go = () => {
    setTicks(ticked(), false);
    sendAtOnce(action, what[0].toLowerCase() + what.slice(1));
    // The next key must not meet a reply that was just decided, even at the end of the list.
    while (current() && repliesOf(current()).every((row) => chosen.includes(row))) step(1) || mark(null);
    point(current());
  };
  if (ticked().length && !chosen.every(isInView)) return ask(`${what}?`, {}, go, { verb: "Yes" });
  go();
}

// What is still unreviewed in the intent with the focus, after its odd replies have had their own keys.
function decideRest(kind) {
  if (ticked().length) return notify("some replies are ticked; Escape lets them go");
  if (!current()?.dataset.in) return notify("this key is for a reply inside an intent; k goes back to one");
  const rest = $$(`.unreviewed:not(.saving)[data-in="${CSS.escape(current().dataset.in)}"]`);
  if (!step(1, true)) mark(null);
  if (rest.length) decide(kind, rest);
}

function edit(kind, chosen, intent) {
  const [row] = chosen;
  const isAnswer = row ? row.dataset.origin === "answer" || textOf(row, ".text").includes("\n") : !intent;
  const [question, fields, options] = {
    reword: () => [`Reword ${named(chosen)}`, { title: textOf(row, ".title"), text: textOf(row, ".text") }, { long: isAnswer }],
    add: () => [intent ? `Add a reply to ${intent}` : "Add an answer", { title: "", text: "" }, { long: isAnswer }],
    move: () => [`Move ${named(chosen)}`, { name: "" }, { intents: true }],
    split: () => [`Split off ${named(chosen)}`, { name: "" }],
    rename: () => [`Rename ${intent}`, { name: intent }],
    merge: () => [`Merge ${intent} into another`, { name: "" }, { intents: true }],
  }[kind]();
  const action = { kind, intent, seen: statesOf(chosen) };
  // Replies that go to another intent are listed elsewhere, and the focus goes on without them.
  const leaves = (one) => (kind === "merge" ? one.dataset.intent === intent : ["move", "split"].includes(kind) && chosen.includes(one));
  const next = rows().slice(rows().indexOf(current())).find((one) => !repliesOf(one).every(leaves));
  unsent.add(action);
  $("#ask").addEventListener("close", () => unsent.delete(action), { once: true });
  const save = (values) => new Promise((resolve, reject) => send(Object.assign(action, values), (error, answer) => {
    // The refusal has told what changed, so saving again is meant.
    if (error?.isStale) action.seen = statesOf(Object.keys(action.seen).map(rowOf).filter(Boolean));
    if (error) return $("#ask").open ? reject(error) : resolve(fail(error));
    $("#ask").close();
    setTicks(ticked(), false);
    point(rowOf(kind === "add" ? Object.keys(answer.states)[0] : next?.dataset.row) ?? current());
    resolve();
  }));
  ask(question, fields, save, options);
}

export function act(kind, button) {
  const intent = (button.closest("[data-intent]") ?? current())?.dataset.intent;
  if (kind === "polarity") return sendAtOnce({ kind, intent, seen: {}, polarity: button.value }, `make ${intent} ${button.value}`);
  if (kind === "restore") return sendAtOnce({ kind, intent, seen: {} }, `restore ${intent}`);
  if (kind === "add") return edit(kind, [], $("#intent")?.dataset.intent);
  if (["rename", "merge"].includes(kind)) return intent ? edit(kind, [], intent) : notify("go to a reply of that intent first");
  if (!ticked().length && !current()) return notify("no reply has the focus; k goes back to the last one");
  if (!ticked().length && !isInView(current())) {
    point(current());
    return notify("this reply has the focus; press again to act on it");
  }
  if (button.value === "rest") return decideRest(kind);
  const chosen = ticked().length ? ticked() : repliesOf(current());
  if (kind === "reword" && chosen.length > 1) return notify("replies are reworded one at a time");
  (kind in VERDICTS ? decide : edit)(kind, chosen);
}

export function undo() {
  enqueue(async () => {
    const last = edits.at(-1);
    const forget = () => {
      edits.pop();
      remember();
    };
    if (!last?.token) {
      forget();
      return notify(last ? `nothing to undo: could not ${last.failed}` : "nothing to undo");
    }
    const response = await request("undo", { token: last.token }).catch((error) => {
      if (error.isStale) forget();
      throw new Error(`could not undo that you ${last.done}: ${error.message}`);
    });
    forget();
    const { states } = await response.json();
    follow(states);
    if (last.row) Object.keys(states).forEach((id) => kept.add(id));
    // The intent of this page may have lost its name.
    await refresh($("#intent") && !last.row && last.address.includes("/intents/") ? last.address : location.href);
    $$(".saving").forEach((row) => row.classList.remove("saving"));
    if (last.row && rowOf(last.row)) point(rowOf(last.row));
    notify(`undone: ${last.done}`);
    document.dispatchEvent(new Event("decided"));
  });
}

export function propagate() {
  enqueue(async () => {
    notify("propagating…");
    $("#moved").innerHTML = await (await request("propagate", {})).text();
    await refresh();
    notify("propagated");
    $("#moved").showModal();
    document.dispatchEvent(new Event("decided"));
  });
}

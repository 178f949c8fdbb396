// The server renders every page. This sends actions, swaps in the fresh page, and keeps the cursor.

const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];
const rows = () => $$(".row[data-id]");
const tick = (row) => row.querySelector("input");

const DONE = {
  approve: "Approved", block: "Blocked", clear: "Marked unreviewed", seed: "Made a seed", reword: "Reworded",
  move: "Moved", split: "Split off", add: "Added", rename: "Renamed", merge: "Merged", polarity: "Polarity set",
};
const QUESTIONS = {
  reword: "New wording", move: "Move to the intent", split: "Name of the new intent", add: "New reply",
  rename: "New name", merge: "Merge into the intent",
};

// Each tab undoes its own edits.
const edits = JSON.parse(sessionStorage.edits ?? "[]");
let cursor = 0;
let pending = Promise.resolve();
let waiting = 0;

// One request at a time, so that quick keys are applied in order.
function enqueue(job) {
  waiting += 1;
  document.body.ariaBusy = "true";
  pending = pending.then(job).catch((error) => notify(error.message, true)).finally(() => {
    sessionStorage.edits = JSON.stringify(edits);
    document.body.ariaBusy = String(--waiting > 0);
  });
}

async function request(path, body) {
  const options = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, options).catch(() => {
    throw new Error("smartreply review is not running, so nothing was saved");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

function notify(text, failed = false) {
  const notice = $("#notice");
  notice.textContent = text[0].toUpperCase() + text.slice(1);
  notice.className = failed ? "shown failed" : "shown";
  clearTimeout(notify.timer);
  notify.timer = setTimeout(() => (notice.className = ""), failed ? 8000 : 2500);
}

function point(index, scroll = true) {
  cursor = Math.max(0, Math.min(index, rows().length - 1));
  rows().forEach((row, at) => row.classList.toggle("current", at === cursor));
  if (scroll) rows()[cursor]?.scrollIntoView({ block: "nearest" });
}

async function refresh(address = location.href) {
  if ($("#paste")) return;
  const response = await request(address);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const ids = (test) => rows().filter(test).map((row) => row.dataset.id);
  const [current, ticked, open] = [rows()[cursor]?.dataset.id, ids((row) => tick(row).checked), ids((row) => row.querySelector("[open]"))];
  $("main").replaceWith(page.querySelector("main"));
  document.title = page.title;
  history.replaceState(null, "", response.url);
  for (const row of rows()) {
    tick(row).checked = ticked.includes(row.dataset.id);
    row.querySelector("details").open = open.includes(row.dataset.id);
  }
  const found = rows().findIndex((row) => row.dataset.id === current);
  point(found < 0 ? cursor : found, false);
}

function ask(question, value, offerIntents) {
  const [dialog, input] = [$("#ask"), $("#ask input")];
  $("#ask span").textContent = question;
  input.value = value;
  input.setAttribute("list", offerIntents ? "intent-names" : "");
  dialog.returnValue = "";
  dialog.showModal();
  input.select();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue ? input.value : null)));
}

async function act(kind, extra = {}) {
  const ticked = rows().filter((row) => tick(row).checked);
  const chosen = ticked.length ? ticked : rows().slice(cursor, cursor + 1);
  const action = { kind, ids: chosen.map((row) => row.dataset.id), intent: $("#intent")?.dataset.name, ...extra };
  if (kind in QUESTIONS) {
    const value = { reword: chosen[0]?.dataset.text, rename: action.intent }[kind] ?? "";
    action.text = await ask(QUESTIONS[kind], value, kind === "move" || kind === "merge");
    if (action.text === null) return;
  } else if (kind !== "polarity" && !ticked.length) {
    point(cursor + 1);
  }
  const address = location.href;
  enqueue(async () => {
    const { undo } = await (await request("/act", action)).json();
    edits.push({ token: undo, kind, address });
    ticked.forEach((row) => (tick(row).checked = false));
    await refresh();
    notify(DONE[kind]);
  });
}

const COMMANDS = {
  close: () => $("dialog[open]").close(""),
  undo: () => enqueue(async () => {
    const edit = edits.pop();
    if (!edit) return notify("Nothing to undo");
    await request("/act", { kind: "undo", text: edit.token });
    await refresh(["rename", "merge"].includes(edit.kind) ? edit.address : location.href);
    notify(`Undone: ${DONE[edit.kind].toLowerCase()}`);
  }),
  propagate: () => enqueue(async () => {
    notify("Propagating…");
    $("#moved").innerHTML = await (await request("/propagate", {})).text();
    await refresh();
    $("#moved").showModal();
  }),
};

const KEYS = {
  j: () => point(cursor + 1),
  k: () => point(cursor - 1),
  x: () => rows()[cursor]?.querySelector("input").click(),
  w: () => rows()[cursor]?.querySelector("summary").click(),
  "*": () => $("#all")?.click(),
  "/": () => $("[type=search]").select(),
};

document.addEventListener("click", ({ target }) => {
  const name = target.closest("[data-do]")?.dataset.do;
  const row = target.closest(".row[data-id]");
  if (name) (COMMANDS[name] ?? act)(name);
  if (row) point(rows().indexOf(row), false);
});

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select, input:not([type=checkbox])");
  if (typing || event.ctrlKey || event.metaKey || event.altKey || $("dialog[open]")) return;
  const button = $$("[data-key]").find((one) => one.dataset.key === event.key);
  if (button || event.key in KEYS) {
    event.preventDefault();
    button ? button.click() : KEYS[event.key]();
  }
});

document.addEventListener("change", ({ target }) => {
  if (target.id === "all") rows().forEach((row) => (tick(row).checked = target.checked));
  if (target.id === "polarity") act("polarity", { polarity: target.value });
});

// Pointing at an intent, in the table or on the map, lights up its replies.
document.addEventListener("mouseover", ({ target }) => {
  const name = target.closest("[data-intent]")?.dataset.intent;
  $$(".map a").forEach((one) => one.classList.toggle("dim", Boolean(name) && one.dataset.intent !== name));
});

$("#paste")?.addEventListener("submit", (event) => {
  event.preventDefault();
  const { text, force } = event.target.elements;
  enqueue(async () => {
    $("#explanation").innerHTML = await (await request("/try", { text: text.value, force: force.checked })).text();
  });
});

addEventListener("beforeunload", (event) => waiting && event.preventDefault());
point(0, false);

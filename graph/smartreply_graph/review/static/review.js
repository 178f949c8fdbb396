// The server renders every page. These modules send actions, swap in the fresh page, and keep the focus.

import { act, propagate, undo } from "./actions.js";
import { current, mark, point, refresh, repliesOf, rows, setTicks, step, tick, ticked } from "./rows.js";
import { $, $$, enqueue } from "./server.js";
import "./trial.js";

const COMMANDS = {
  undo,
  propagate,
  close: () => $("dialog[open]").close(),
  more: (_, button) => enqueue(() => refresh(`${location.pathname}?${button.dataset.query}`)),
};

const KEYS = {
  j: () => step(1) || $("[data-do=more]")?.click(),
  k: () => step(-1),
  J: () => step(1, true) || $("[data-do=more]")?.click(),
  K: () => step(-1, true),
  x: () => current() && tick(current()).click(),
  w: () => current()?.querySelector("summary")?.click(),
  "*": () => $("#all")?.click(),
  "/": () => $("[type=search]").select(),
};

document.addEventListener("click", ({ target, detail }) => {
  const button = target.closest("[data-do]");
  // The second click of a double click would meet the next reply.
  if (button && detail < 2) (COMMANDS[button.dataset.do] ?? act)(button.dataset.do, button);
  if (target.id === "failure") target.textContent = "";
});

document.addEventListener("focusin", ({ target }) => target.closest("[data-row]") && mark(target.closest("[data-row]")));

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || $("dialog[open]")) return;
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox])");
  if (event.key === "Escape") {
    event.preventDefault();
    event.target.blur();
    point(current(), null);
    $("#failure").textContent = "";
    if (!isTyping) setTicks(ticked(), false);
  }
  const button = $$("[data-key]").find((one) => one.dataset.key === event.key);
  if (isTyping || !(button || Object.hasOwn(KEYS, event.key))) return;
  event.preventDefault();
  if (!button) KEYS[event.key]();
  else if (!event.repeat) button.click(); // A key that is held down decides once.
});

document.addEventListener("change", ({ target }) => {
  if (target.id === "all") setTicks($$("[data-id]"), target.checked);
  else if (target.closest("[data-row]")) setTicks(repliesOf(target.closest("[data-row]")), target.checked);
});

// Pointing at an intent, in the table or on the map, lights up its replies.
document.addEventListener("mouseover", ({ target }) => {
  const name = target.closest("[data-intent]")?.dataset.intent;
  $$(".map a").forEach((one) => one.classList.toggle("dim", Boolean(name) && one.dataset.intent !== name));
});

point(rows()[0], null);
setTicks([], false);

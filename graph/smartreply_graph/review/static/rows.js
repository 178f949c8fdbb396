// The list of replies: its focus and its ticks, which outlive each fresh copy of the page.

import { $, $$, request } from "./server.js";

export const rows = () => $$("[data-row]");
export const current = () => $(".current");
export const tick = (row) => $("input", row);
export const ticked = () => $$("[data-id]").filter((row) => tick(row).checked);
export const rowOf = (id) => $(`[data-row="${CSS.escape(id)}"]`);
export const repliesOf = (row) => (row.dataset.id ? [row] : $$(`[data-in="${CSS.escape(row.dataset.intent)}"]`));

// Replies that were decided here stay listed, so that no row moves up under the next key or click.
export const kept = new Set();

export function mark(row) {
  current()?.classList.remove("current");
  row?.classList.add("current");
}

export function point(row, block = "nearest") {
  mark(row);
  row?.focus({ preventScroll: true });
  if (block) row?.scrollIntoView({ block });
}

// The next row, or with `byIntent` the next one that is not inside an intent's group.
export function step(direction, byIntent = false) {
  const all = direction > 0 ? rows() : rows().reverse();
  const next = all.slice(all.indexOf(current()) + 1).find((row) => !(byIntent && row.dataset.in));
  if (next) point(next, next.dataset.in || !$("[data-in]") ? "nearest" : "start");
  return Boolean(next);
}

export function isInView(row) {
  const { top, bottom } = row.getBoundingClientRect();
  return bottom > $(".actions").getBoundingClientRect().bottom && top < innerHeight;
}

export function setTicks(chosen, isTicked) {
  for (const row of chosen) tick(row).checked = isTicked;
  for (const row of $$(".group")) tick(row).checked = repliesOf(row).every((reply) => tick(reply).checked);
  if (!$("#all")) return;
  const count = ticked().length;
  $("#ticked").textContent = count ? `${count} ticked` : "All";
  $("#all").checked = count === $$("[data-id]").length;
  $("#all").indeterminate = count > 0 && !$("#all").checked;
}

export async function refresh(address = location.href) {
  const url = new URL(address, document.baseURI);
  url.searchParams.set("keep", [...kept].slice(-2000));
  const response = await request(url);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  $("[data-do=propagate]").classList.toggle("primary", Boolean($("main", page).dataset.reseeded));
  if ($("#paste")) return;
  replace($("main", page));
  document.title = page.title;
  const shown = new URL(response.url);
  shown.searchParams.delete("keep");
  history.replaceState(null, "", shown);
}

function replace(main) {
  const keys = (some) => some.map((row) => row.dataset.row);
  const found = (names) => names.map(rowOf).filter(Boolean);
  const [all, at] = [keys(rows()), rows().indexOf(current())];
  const [wasTicked, open, saving] = [keys(ticked()), keys($$(".row:has([open])")), keys($$(".saving"))];
  const [top, focus] = [current()?.getBoundingClientRect().top, document.activeElement];
  $("main").replaceWith(main);
  setTicks(found(wasTicked), true);
  for (const row of found(open)) $("details", row).open = true;
  for (const row of found(saving)) row.classList.add("saving");
  if (at >= 0) mark(found([...all.slice(at), ...all.slice(0, at).reverse()])[0] ?? rows()[0]);
  if (current() && top !== undefined && scrollY) scrollBy(0, current().getBoundingClientRect().top - top);
  if (!focus.isConnected) point(current(), null);
}

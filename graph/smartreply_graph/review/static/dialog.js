// The one dialog: an editor, a question for an intent's name, or a confirmation. It closes when saving has worked.

import { $, $$, capitalized } from "./server.js";

const dialog = $("#ask");
const form = $("form", dialog);
const { title, text, name } = form.elements;
let isLong = false;

// `fields` holds the first values of those to show. `save` gets their last, and fails with the reason for a refusal.
export function ask(question, fields, save, { long = false, intents = false, verb = "Save" } = {}) {
  $("h2", dialog).textContent = question;
  $(".error", dialog).textContent = "";
  $(".primary", dialog).textContent = verb;
  for (const label of $$("[data-for]", dialog)) {
    label.hidden = !(label.dataset.for in fields);
    label.control.value = fields[label.dataset.for] ?? "";
  }
  isLong = long;
  text.rows = long ? 12 : 3;
  name.setAttribute("list", intents ? "intent-names" : "");
  let safe = text.value;
  dialog.oncancel = (event) => {
    if (!isLong || text.value === safe) return;
    event.preventDefault();
    safe = text.value;
    $(".error", dialog).textContent = "This is not saved. Escape again discards it.";
  };
  form.onsubmit = async function submit(event) {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    try {
      await save({ title: title.value, text: "name" in fields ? name.value : text.value });
      if (form.onsubmit === submit) dialog.close();
    } catch (error) {
      $(".error", dialog).textContent = capitalized(error.message);
    }
    form.ariaBusy = "false";
  };
  dialog.showModal();
  const first = "name" in fields ? name : "text" in fields ? (long && !text.value ? title : text) : null;
  (first ?? $(".primary", dialog)).focus();
  if (first === name) name.select();
  hint();
}

function hint() {
  const count = `${text.value.length.toLocaleString("en")} of ${Number(text.dataset.limit).toLocaleString("en")}`;
  const keys = isLong ? "Ctrl+Enter saves" : "Shift+Enter starts a line";
  $("small", dialog).textContent = text.parentElement.hidden ? "" : `${count} · ${keys}`;
}

text.addEventListener("input", hint);
text.addEventListener("keydown", (event) => {
  const saves = event.ctrlKey || event.metaKey || !(isLong || event.shiftKey || event.isComposing);
  if (event.key === "Enter" && saves) {
    event.preventDefault();
    form.requestSubmit();
  }
});
title.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !text.value) {
    event.preventDefault();
    text.focus();
  }
});

// Try it. The answer on the page is always that of the present decisions, or else there is none.

import { $, enqueue, request } from "./server.js";

const form = $("#paste");
let asked;

function explain() {
  if (!asked) return;
  $("#explanation").replaceChildren();
  enqueue(async () => {
    $("#explanation").innerHTML = await (await request(`try?${asked.options}`, asked.message)).text();
    $("#failure").textContent = "";
  });
}

if (form) {
  const { text, file } = form.elements;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const options = [...new FormData(form)].filter(([name, value]) => value && !["text", "file"].includes(name));
    asked = { message: file.files[0] ?? text.value, options: new URLSearchParams(options) };
    explain();
  });
  text.addEventListener("input", () => (file.value = ""));
  text.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit());
  file.addEventListener("change", () => {
    text.value = "";
    form.requestSubmit();
  });
  document.addEventListener("decided", explain);
  document.addEventListener("visibilitychange", () => document.hidden || explain());
}

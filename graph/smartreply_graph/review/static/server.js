// Talking to the server, one request at a time so that quick keys are applied in order, and telling how it went.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
export const capitalized = (text) => text[0].toUpperCase() + text.slice(1);

let last = Promise.resolve();
let jobs = 0;

export const isLastJob = () => jobs === 1;

export function enqueue(job) {
  jobs += 1;
  document.body.ariaBusy = "true";
  last = last.then(job).catch(fail).finally(() => (document.body.ariaBusy = String(--jobs > 0)));
}

export async function request(path, body) {
  const isJson = body?.constructor === Object;
  const options = isJson ? { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) } : { body };
  const response = await fetch(path, { method: body === undefined ? "GET" : "POST", ...options }).catch(() => {
    throw new Error("no answer from smartreply review; is it still running?");
  });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { isStale: response.status === 409 });
  return response;
}

export function notify(text) {
  $("#notice").textContent = capitalized(text);
  $("#notice").className = "shown";
  clearTimeout(notify.timer);
  notify.timer = setTimeout(() => ($("#notice").className = ""), 4000);
}

// A failure stays until it is dismissed, or the next success would hide it.
export function fail(error) {
  $("#failure").textContent = capitalized(error.message);
  $("#notice").className = "";
}

addEventListener("beforeunload", (event) => jobs && event.preventDefault());

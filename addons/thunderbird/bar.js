// Runs in each displayed message. The bar lies over the foot of the pane, so no text moves when it appears.

(() => {
  // A message that opens just as the add-on starts gets this script twice.
  if ("hasBar" in globalThis) return;
  Object.assign(globalThis, { hasBar: true });

  // The shadow keeps the mail's styles out, and the top layer keeps its elements underneath.
  const host = document.createElement("div");
  const bar = element("div", { className: "bar", popover: "manual", role: "group", ariaLabel: "Suggested replies" });
  const room = element("div", { className: "room" });
  host.attachShadow({ mode: "closed" }).append(element("style", { textContent: BAR_STYLE }), room, bar);
  // Room to scroll the end of the text into view. If that brings a scrollbar, its place is already kept.
  document.documentElement.style.scrollbarGutter = "stable";
  new ResizeObserver(() => room.style.setProperty("--height", `${bar.offsetHeight}px`)).observe(bar);
  /** @type {HTMLButtonElement[]} */
  let replies = [];

  async function refresh() {
    /** @type {Offer} */
    const { messageId, suggestions = [], notice } = await messenger.runtime.sendMessage({ wants: "offer" });
    replies = suggestions.map((suggestion) => {
      const open = () => messenger.runtime.sendMessage({ wants: "reply", messageId, suggestion });
      return Object.assign(button(suggestion.title || suggestion.text, open), { title: suggestion.draft });
    });
    bar.replaceChildren(...replies, ...(notice ? noticed(notice) : []));
    if (!bar.hasChildNodes()) return host.remove();
    document.documentElement.append(host);
    bar.showPopover();
  }

  /** @param {NonNullable<Offer["notice"]>} notice */
  function noticed({ text, command, action }) {
    const words = element("p", { textContent: text, role: "status" });
    if (command) words.append(" ", element("code", { textContent: command }));
    const setUp = () => messenger.runtime.sendMessage({ wants: "setup" });
    return [words, action === "retry" ? button("Try again", refresh) : button("Set up", setUp)];
  }

  /** @param {string} label @param {() => Promise<unknown>} act */
  function button(label, act) {
    const made = element("button", { textContent: label });
    let isBusy = false; // A double click must not open two replies.
    made.addEventListener("click", async ({ detail: clicks }) => {
      if (isBusy || clicks > 1) return;
      isBusy = true;
      await act().catch(console.error);
      isBusy = false;
    });
    return made;
  }

  /** @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties */
  function element(tag, properties) {
    return Object.assign(document.createElement(tag), properties);
  }

  messenger.runtime.onMessage.addListener(({ choose }) => void replies[choose]?.click());
  messenger.storage.onChanged.addListener((changes) => changes.code && refresh());
  refresh();
})();

// The bar's style. It is a script, since a message's page may load no stylesheet of an add-on.

// biome-ignore lint/correctness/noUnusedVariables: bar.js reads it.
var BAR_STYLE = `
  :host { all: initial !important; display: block !important; }
  .room { height: calc(var(--height, 0px) + 8px); }
  .bar {
    position: fixed; inset: auto 0 0; box-sizing: border-box; width: fit-content; margin: 0 auto 8px 8px;
    max-width: calc(100% - 16px); padding: 7px; border-radius: 23px; box-shadow: 0 1px 4px #0002;
    display: flex; flex-wrap: wrap; align-items: center; gap: 8px; direction: ltr;
    font: message-box; font-size: 14px; line-height: 20px; user-select: none; color-scheme: light dark;
    color: light-dark(#3f3f46, #d4d4d8); background: light-dark(#f4f4f5, #27272a);
    border: 1px solid light-dark(#e4e4e7, #3f3f46);
  }
  button {
    max-width: min(100%, 26em); padding: 5px 16px; overflow: hidden; text-overflow: ellipsis; white-space: nowrap;
    font: inherit; font-weight: 500; cursor: pointer; border-radius: 16px;
    color: light-dark(#105bbc, #88ccfc); background: light-dark(#fff, #18181b);
    border: 1px solid light-dark(#c4c4cc, #5b5b66);
  }
  button:hover { background: light-dark(#ddeefe, #15427c); border-color: currentColor; }
  button:focus-visible { outline: 2px solid light-dark(#1373d9, #4cb1f9); outline-offset: 1px; }
  p { flex: 1 1 16em; margin: 0 0 0 10px; font-size: 13px; }
  code {
    padding: 2px 6px; border-radius: 4px; white-space: nowrap; user-select: all;
    font: 12px monospace; background: light-dark(#e4e4e7, #3f3f46);
  }
  @media print { .bar, .room { display: none; } }
`;

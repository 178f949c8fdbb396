// What the tests do inside Thunderbird, with its own privileges. conftest.py calls these by name.
/* biome-ignore-all lint/correctness/noUnusedVariables: called from Python. */

const { MailServices } = ChromeUtils.importESModule("resource:///modules/MailServices.sys.mjs");
const { AddonManager } = ChromeUtils.importESModule("resource://gre/modules/AddonManager.sys.mjs");
const main = Services.wm.getMostRecentWindow("mail:3pane");
const tabs = main.document.getElementById("tabmail");
const composer = () => Services.wm.getMostRecentWindow("msgcompose");
const page = () => tabs.currentAboutMessage?.getMessagePaneBrowser().contentDocument;
const bar = () => page()?.documentElement?.lastElementChild?.openOrClosedShadowRoot?.querySelector(".bar");

function folder(name) {
  const root = MailServices.accounts.localFoldersServer.rootFolder.QueryInterface(Ci.nsIMsgLocalMailFolder);
  return (root.getChildNamed(name) ?? root.createLocalSubfolder(name)).QueryInterface(Ci.nsIMsgLocalMailFolder);
}

function add(name, messages) {
  folder(name).addMessageBatch(messages);
  if (name === "Sent") folder(name).setFlag(Ci.nsMsgFolderFlags.SentMail);
}

function showMail() {
  tabs.switchToTab(0);
}

function show(id) {
  showMail();
  const pane = tabs.currentAbout3Pane;
  if (pane.gFolder !== folder("Inbox")) pane.displayFolder(folder("Inbox"));
  pane.selectMessage(folder("Inbox").msgDatabase.getMsgHdrForMessageID(id));
}

/** What the user sees of the message, once it has loaded. */
function seen() {
  if (page()?.readyState !== "complete" || !page().body?.firstElementChild) return null;
  const { x, y, width } = page().body.getBoundingClientRect();
  const all = (selector) => Array.from(bar()?.querySelectorAll(selector) ?? []);
  const isOnTop = (button) => {
    const box = button.getBoundingClientRect();
    return button.getRootNode().elementFromPoint(box.x + box.width / 2, box.y + box.height / 2) === button;
  };
  return {
    text: page().body.textContent,
    place: [x, y, width],
    buttons: all("button")
      .filter(isOnTop)
      .map((button) => button.textContent),
    notice: all("p")[0]?.textContent ?? "",
    elements: all("*").map((element) => element.localName),
  };
}

function click(place) {
  bar().querySelectorAll("button")[place].click();
}

/** As if the user had gone to the message's text with F6. */
function focusText() {
  main.focus();
  tabs.currentAboutMessage.getMessagePaneBrowser().focus();
}

function reply() {
  const window = composer();
  if (!window?.composeEditorReady) return null;
  const { body } = window.GetCurrentEditor().document;
  // biome-ignore lint/performance/useDomNodeTextContent: the line breaks matter.
  return { sender: window.gCurrentIdentity.email, text: body.innerText };
}

function type(text) {
  composer().GetCurrentEditor().insertText(text);
}

function send() {
  composer().goDoCommand("cmd_sendNow");
}

function closeReplies() {
  const windows = [...Services.wm.getEnumerator("msgcompose")];
  for (const window of windows) window.close();
  return windows.length;
}

/** Evaluates an expression in the add-on's own page, and brings that page to the front. */
function inSetup(expression) {
  const tab = tabs.tabInfo.find(({ browser }) => browser?.currentURI.spec.endsWith("/setup.html"));
  if (!tab || tab.browser.webProgress.isLoadingDocument) return null;
  tabs.switchToTab(tab);
  const { messageManager } = tab.browser;
  const script = `const $ = (id) => content.document.getElementById(id); sendAsyncMessage("value", ${expression})`;
  return new Promise((resolve) => {
    messageManager.addMessageListener("value", function listener({ data }) {
      messageManager.removeMessageListener("value", listener);
      resolve(data);
    });
    messageManager.loadFrameScript(`data:,${encodeURIComponent(`{${script}}`)}`, false);
  });
}

/** As Thunderbird does after half an idle minute. */
async function stopBackground(id) {
  await WebExtensionPolicy.getByID(id).extension.terminateBackground({ disableResetIdleForTest: true });
}

async function useTheme(shade) {
  await (await AddonManager.getAddonByID(`thunderbird-compact-${shade}@mozilla.org`)).enable();
}

/** What the published types lack: they describe Manifest V2 in Thunderbird 127. */
declare namespace messenger.scripting {
  function executeScript(injection: { target: { tabId: number }; files: string[] }): Promise<unknown>;
  function executeScript<T>(injection: {
    target: { tabId: number };
    func: (a: T) => void;
    args: [T];
  }): Promise<unknown>;
  const messageDisplay: {
    getRegisteredScripts(): Promise<unknown[]>;
    registerScripts(scripts: { id: string; js: string[]; runAt: string }[]): Promise<void>;
  };
}

declare namespace messenger.messengerUtilities {
  function parseMailboxString(header: string): Promise<{ email?: string }[]>;
}

type Message = messenger.messages.MessageHeader;

interface Suggestion {
  text: string;
  title: string;
  draft: string;
}

/** Why the server cannot be used: no code was given, nothing answers, or what answers does not know the code. */
type Trouble = "unpaired" | "down" | "stranger";

/** What the bar under a message shows. */
interface Offer {
  messageId?: number;
  suggestions?: Suggestion[];
  notice?: { text: string; command?: string; action: "setup" | "retry" };
}

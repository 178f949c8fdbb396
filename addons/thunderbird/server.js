// Talking to `smartreply serve --pair`. A pairing code is the server's port and its token.

const CODE = /\b(\d{1,5})-([0-9a-f]{32})\b/;
const DEFAULT_PORT = "8000";

/** The server cannot be used. */
export class Unavailable extends Error {
  /** @param {Trouble} trouble */
  constructor(trouble, port = DEFAULT_PORT) {
    super(
      {
        unpaired: "smartreply is not set up yet.",
        down: "smartreply is not running. Start it in a terminal:",
        stranger: `The program on port ${port} does not know this pairing code, so it was sent no mail.`,
      }[trouble],
    );
    this.trouble = trouble;
    this.command = `smartreply serve --pair${port === DEFAULT_PORT ? "" : ` --port ${port}`}`;
  }
}

/** The server declined one request. */
export class Refused extends Error {
  /** @param {string} cause @param {number} status */
  constructor(cause, status) {
    super(cause);
    /** Whether the fault lies in the message, so that trying again is no use. */
    this.isFinal = status === 413 || status === 422;
  }
}

/** The pairing code in some pasted text. @param {string} text */
export function codeIn(text) {
  return CODE.exec(text)?.[0];
}

/** Keep a code, if the server knows it. @param {string} code */
export async function pair(code) {
  await verify(code);
  await messenger.storage.local.set({ code });
}

/** The kept code, once the server has shown that it knows it. */
export async function verifiedCode() {
  const { code } = await messenger.storage.local.get("code");
  if (!code) throw new Unavailable("unpaired");
  await verify(code);
  return /** @type {string} */ (code);
}

/** @param {string} method @param {string} path @param {Blob} [body] */
export async function call(method, path, body) {
  const [port, token] = (await verifiedCode()).split("-");
  const response = await request(port, path, { method, body, headers: { Authorization: `Bearer ${token}` } }, 60);
  const answer = await response.json().catch(() => ({ error: `HTTP status ${response.status}` }));
  if (answer.error) throw new Refused(answer.error, response.status);
  return answer;
}

/** While our server is down, any program may take its port. That one must get neither mail nor the token.
 * @param {string} code */
async function verify(code) {
  const [port, challenge, utf8] = [code.split("-")[0], crypto.randomUUID(), new TextEncoder()];
  const response = await request(port, `/v1/pair?challenge=${challenge}`, {}, 5);
  const key = await crypto.subtle.importKey("raw", utf8.encode(code), { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
  ]);
  const signature = new Uint8Array(await crypto.subtle.sign("HMAC", key, utf8.encode(challenge)));
  const wanted = Array.from(signature, (byte) => byte.toString(16).padStart(2, "0")).join("");
  if ((await response.json().catch(() => null))?.proof !== wanted) throw new Unavailable("stranger", port);
}

/** @param {string} port @param {string} path @param {RequestInit} options @param {number} seconds */
async function request(port, path, options, seconds) {
  try {
    const signal = AbortSignal.timeout(1000 * seconds);
    const unkept = /** @type {const} */ ({ cache: "no-store", credentials: "omit", redirect: "manual" });
    return await fetch(`http://127.0.0.1:${port}${path}`, { ...options, ...unkept, signal });
  } catch {
    throw new Unavailable("down", port);
  }
}

// Keeps each message on the device until the server has it. Its id makes sending again harmless.

import { announce, call, chat, ensureStarted, randomId, refresh, store } from "./conversation.js";
import { byId } from "./dom.js";
import { loadLetters } from "./letters.js";
import { keep, recall } from "./memory.js";
import { page } from "./page.js";

const FIRST_RETRY_MS = 2_000;
const LONGEST_RETRY_MS = 30_000;

export const outbox = { error: null };

let flushing = Promise.resolve();
let retryMs = FIRST_RETRY_MS;
let retryTimer;

export function unsentMessages() {
  const stored = new Set([...chat.messages.values()].map((message) => message.client_id));
  return recall().unsent.filter((message) => !stored.has(message.client_id));
}

export function send(text, uploads) {
  const { token, unsent, startKey = token ? undefined : randomId() } = recall();
  keep({ startKey, unsent: [...unsent, { text, uploads, client_id: randomId() }] });
  announce();
  announce("sent");
  flush();
}

export function flush() {
  flushing = flushing.then(sendAll);
}

async function sendAll() {
  clearTimeout(retryTimer);
  let failure = null;
  for (const message of recall().unsent) {
    const error = await sendOne(message);
    failure ??= error;
    // A busy server still takes an emergency, so one must not wait behind a refused message.
    if (error && !error.isBusy) break;
  }
  outbox.error = recall().unsent.length ? failure : null;
  if (outbox.error) retryTimer = setTimeout(flush, Math.max(retryMs, failure.retryAfterSeconds * 1000));
  retryMs = outbox.error ? Math.min(2 * retryMs, LONGEST_RETRY_MS) : FIRST_RETRY_MS;
  announce();
}

async function sendOne(message) {
  if (!isKept(message)) return null;
  try {
    await ensureStarted();
    if (!isKept(message)) return null;
    const body = { ...message, language: page.language, accepts_privacy_notice: byId("accepting")?.checked };
    const post = () => call("POST", "/messages", body);
    const stored = await (message.uploads ? (await loadLetters()).sendWithFiles(message, post) : post());
    // It waits for its files, and no other message waits for it.
    if (!stored) return null;
    if (isKept(message)) store(stored);
    refresh();
  } catch (error) {
    if (![400, 403, 409, 413, 422].includes(error.status)) return error;
    announce(error.status === 403 ? "unaccepted" : "refused", [message]);
  }
  takeOut(message);
  return null;
}

export function takeOut(message) {
  if (isKept(message)) keep({ unsent: recall().unsent.filter((other) => other.client_id !== message.client_id) });
}

/** False once the chat was deleted or left while the message was on its way. */
function isKept(message) {
  return recall().unsent.some((other) => other.client_id === message.client_id);
}

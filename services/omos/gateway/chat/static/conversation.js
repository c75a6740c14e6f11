// This device's copy of the conversation. The views listen to it; they never talk to each other.

import { request } from "./api.js";
import { forgetChat, keep, recall } from "./memory.js";
import { page } from "./page.js";

/** `state` is the API's view of the conversation, and null until there is one. */
export const chat = emptyChat(null);

// A long chat comes in parts, the latest first.
export const ONE_PART = "last=30";

const events = new EventTarget();
let reading = Promise.resolve();

function emptyChat(token) {
  return { token, state: null, messages: new Map(), alarm: null, readError: null };
}

/** "change": anything is new. "switch": the token is another. "gone": the server revoked it. */
export function on(name, listener) {
  events.addEventListener(name, (event) => listener(event.detail));
}

export function announce(name = "change", detail = null) {
  events.dispatchEvent(new CustomEvent(name, { detail }));
}

/** Shows the chat that the device remembers, which another tab may have changed. */
export function resume() {
  const { token } = recall();
  if (token !== chat.token) {
    Object.assign(chat, emptyChat(token));
    announce("switch");
  }
  announce();
}

export function adopt({ token, conversation }) {
  keep({ token, startKey: undefined, seen: conversation.last_sequence, toldLanguage: conversation.language });
  resume();
  take(conversation);
}

export function forget() {
  forgetChat();
  resume();
}

// crypto.randomUUID is missing on pages that are served without TLS.
export function randomId() {
  return [...crypto.getRandomValues(new Uint32Array(6))].map((part) => part.toString(36).padStart(7, "0")).join("");
}

/** All tabs and all attempts start with one key, and so get one conversation. */
export async function ensureStarted() {
  resume();
  if (chat.token) return;
  const { startKey = randomId() } = recall();
  keep({ startKey });
  const body = { region: page.region, language: page.language, start_key: startKey };
  const admission = await request("POST", "/conversations", { body });
  if (recall().startKey === startKey) adopt(admission);
  else resume();
}

/** A request on this conversation. */
export async function call(method, path, body, timeoutMs) {
  const { token } = chat;
  try {
    return await request(method, `/conversation${path}`, { token, body, timeoutMs });
  } catch (error) {
    if (error.isGone && token === recall().token) {
      const { unsent } = recall();
      forget();
      announce("gone", unsent);
    }
    throw error;
  }
}

/** Reads on. Reads take turns, so that a slow one cannot bring back an older state. */
export function refresh() {
  reading = reading.then(read);
  return reading;
}

export function store(message) {
  chat.messages.set(message.sequence, message);
}

export function firstSequence() {
  return Math.min(...chat.messages.keys());
}

async function read() {
  const { token, state } = chat;
  if (!token) return;
  try {
    let view = await call("GET", state ? `?after=${state.last_sequence}` : `?${ONE_PART}`);
    // Such an event means that an earlier message's appointment has changed.
    if (state && view.messages.some(({ event }) => event?.startsWith("appointment_"))) {
      view = await call("GET", `?after=${Math.min(firstSequence() - 1, state.last_sequence)}`);
    }
    if (token === chat.token) take(view);
  } catch (error) {
    if (token === chat.token) chat.readError = error;
    announce();
  }
}

function take({ messages, alarm, ...state }) {
  messages.forEach(store);
  Object.assign(chat, { state, alarm: alarm ?? chat.alarm, readError: null });
  announce();
}

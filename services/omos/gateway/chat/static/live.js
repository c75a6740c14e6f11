// Keeps the conversation fresh: woken by server-sent events, and by polling where they fail.

import { open } from "./api.js";
import { chat, on, refresh } from "./conversation.js";

const POLL_MS = 3_000;
// A wake-up can be lost, and opening hours pass without one.
const POLL_BESIDE_STREAM_MS = 30_000;
// The server sends a heartbeat every 15 seconds.
const LONGEST_SILENCE_MS = 40_000;

let stream = null;
let isStreaming = false;
let polledAt = 0;
let isPolling = false;

export function stayLive() {
  on("switch", reconnect);
  addEventListener("online", reconnect);
  document.addEventListener("visibilitychange", () => document.hidden || poll());
  setInterval(() => {
    const canRelyOnStream = isStreaming && !chat.readError && !chat.state?.answering;
    if (!canRelyOnStream || Date.now() - polledAt >= POLL_BESIDE_STREAM_MS) poll();
  }, POLL_MS);
}

function reconnect() {
  stream?.abort();
  stream = null;
  isStreaming = false;
  refresh();
  listen();
}

async function poll() {
  if (isPolling) return;
  isPolling = true;
  polledAt = Date.now();
  await refresh();
  isPolling = false;
  if (!chat.readError) listen();
}

// EventSource cannot send the token in a header.
async function listen() {
  if (stream || !chat.token) return;
  const own = (stream = new AbortController());
  let watchdog = setTimeout(() => own.abort(), LONGEST_SILENCE_MS);
  try {
    const response = await open("GET", "/conversation/events", { token: chat.token, signal: own.signal });
    const reader = response.body.getReader();
    for (let chunk; !(chunk = await reader.read()).done; ) {
      isStreaming = true;
      clearTimeout(watchdog);
      watchdog = setTimeout(() => own.abort(), LONGEST_SILENCE_MS);
      if (new TextDecoder().decode(chunk.value).includes("changed")) refresh();
    }
  } catch {
    // Polling takes over, and reports an outage if there is one.
  }
  clearTimeout(watchdog);
  if (stream === own) {
    stream = null;
    isStreaming = false;
  }
}

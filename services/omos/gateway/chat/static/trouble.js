// Shows the emergency numbers whenever a message may be going unheard. It needs no server for that.

import { chat, on } from "./conversation.js";
import { byId } from "./dom.js";
import { letters } from "./letters.js";
import { runningActions } from "./notices.js";
import { outbox, unsentMessages } from "./outbox.js";
import { texts } from "./page.js";

// The numbers are promised within five seconds.
const SLOW_MS = 4_000;

let refusal = "";
let slowTimer = null;
let isSlow = false;

export function showTrouble() {
  on("change", show);
  on("acting", show);
  for (const name of ["sent", "switch"]) on(name, () => refuse(""));
}

export function refuse(reason) {
  refusal = reason;
  show();
}

function show() {
  if (isWaiting()) {
    slowTimer = slowTimer ?? setTimeout(() => {
      isSlow = true;
      show();
    }, SLOW_MS);
  } else {
    clearTimeout(slowTimer);
    slowTimer = null;
    isSlow = false;
  }
  const text = sentence();
  const banner = byId("trouble");
  banner.hidden = !text;
  if (banner.firstElementChild.textContent !== text) banner.firstElementChild.textContent = text;
}

/** A message that the server took may have a reply that cannot be fetched, or none yet. */
function isWaiting() {
  const { token, state, messages } = chat;
  const isBehind = token && (!state || Math.max(...messages.keys()) > state.last_sequence);
  // Files take their time, and only words can be a call for help.
  const isAnswering = state?.answering && !letters.parts?.awaitsOnlyFiles();
  return isBehind || isAnswering || unsentMessages().some(({ text }) => text) || runningActions.size || letters.isMissed;
}

function sentence() {
  const error = outbox.error ?? chat.readError;
  if (error?.isOutage && !refusal) return texts.outage;
  if (error && !refusal) return error.isBusy ? texts.busy : texts.offline;
  const reason = refusal || (isSlow && texts.slow);
  return reason ? `${reason} ${texts.callNow}` : "";
}

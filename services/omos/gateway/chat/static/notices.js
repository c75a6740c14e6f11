// Tells the newcomer what worked and what did not.

import { ApiError } from "./api.js";
import { chat, on } from "./conversation.js";
import { byId } from "./dom.js";
import { outbox } from "./outbox.js";
import { texts } from "./page.js";

export function notify(text) {
  byId("notice").textContent = text;
}

/** A button's handler: it runs once at a time, and a failure is said where the person looks. */
export function action(run) {
  let isRunning = false;
  return async () => {
    if (isRunning) return;
    isRunning = true;
    complain("");
    try {
      await run();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (!error.isGone) complain(texts.failed);
    } finally {
      isRunning = false;
    }
  };
}

export function complain(text) {
  (document.querySelector("dialog[open] .problem") ?? byId("notice")).textContent = text;
}

export function showTrouble() {
  const banner = byId("trouble");
  const sentence = banner.querySelector("p");
  on("change", () => {
    const error = outbox.error ?? chat.readError;
    const text = error ? (error.isBusy ? texts.busy : texts.offline) : "";
    banner.hidden = !error;
    if (sentence.textContent !== text) sentence.textContent = text;
  });
}

// Says that a letter is being read, which takes longer than a search of the guide.

import { chat, on } from "./conversation.js";
import { byId } from "./dom.js";
import { page } from "./page.js";

export function showReading() {
  const label = byId("typing").lastChild;
  const searching = label.textContent;
  on("change", () => {
    label.textContent = unanswered().some(({ attachments }) => attachments.length) ? page.letters.words.reading : searching;
  });
}

export function awaitsOnlyFiles() {
  const waiting = unanswered();
  return waiting.length > 0 && waiting.every(({ text }) => !text);
}

/** The bot does not come back to what a counselor has seen to. */
function unanswered() {
  const messages = [...chat.messages.values()];
  const answered = new Set(messages.map(({ answers }) => answers));
  const since = Math.max(0, ...messages.filter(({ author }) => author === "system").map(({ sequence }) => sequence));
  return messages.filter(({ author, sequence }) => author === "newcomer" && sequence > since && !answered.has(sequence));
}

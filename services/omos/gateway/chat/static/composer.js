// The field in which the newcomer writes.

import { on } from "./conversation.js";
import { all, byId } from "./dom.js";
import { letters } from "./letters.js";
import { keepDraft, recallDraft } from "./memory.js";
import { notify } from "./notices.js";
import { send } from "./outbox.js";
import { page, texts } from "./page.js";
import { directionOf } from "./text.js";
import { refuse } from "./trouble.js";

// Safari ends a composition before it reports the Enter, which then has only this code to tell.
const INPUT_METHOD_KEY = 229;

const field = byId("draft");

export function setUpComposer() {
  setDraft(field.value || recallDraft());
  field.addEventListener("input", fit);
  field.addEventListener("keydown", (event) => {
    const isComposing = event.isComposing || event.keyCode === INPUT_METHOD_KEY;
    if (event.key === "Enter" && !event.shiftKey && !isComposing) submit(event);
  });
  byId("composer").addEventListener("submit", submit);
  for (const example of all("[data-example]")) {
    example.addEventListener("click", () => {
      send(example.textContent);
      byId("scroller").focus();
    });
  }
  on("sent", () => notify(""));
  on("gone", (unsent) => {
    giveBack(unsent);
    notify(texts.gone);
  });
  on("unaccepted", (messages) => {
    giveBack(messages);
    // The region has begun to ask since this page was loaded. The draft outlasts the reload.
    if (!byId("consent")) setTimeout(() => location.reload());
  });
  on("refused", (messages) => {
    giveBack(messages);
    refuse(texts.failed);
  });
}

export function setDraft(text) {
  field.value = text;
  fit();
}

function submit(event) {
  event.preventDefault();
  // The server refuses half characters and NULs, which pasted text can hold.
  const text = field.value.replace(/[\0\p{Surrogate}]/gu, "").trim();
  const uploads = letters.parts?.pickedIds();
  if (isTooLong(text)) {
    refuse(texts.tooLong.replace("{limit}", page.maxCharacters));
  } else if (text || uploads) {
    send(text, uploads);
    setDraft("");
  }
  // After files alone, a phone's keyboard would only cover their progress.
  if (text || !uploads) field.focus();
}

function isTooLong(text) {
  return [...text].length > page.maxCharacters;
}

/** What cannot be sent returns to the field, so that nothing written is lost. */
export function giveBack(messages) {
  setDraft([...messages.map((message) => message.text), field.value].filter(Boolean).join("\n"));
}

function fit() {
  keepDraft(field.value);
  field.dir = /\p{L}/u.test(field.value) ? directionOf(field.value) : document.dir;
  field.style.height = "auto";
  if (field.value) field.style.height = `${field.scrollHeight}px`;
}

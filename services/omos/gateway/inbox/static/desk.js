// Sends a case's forms without leaving the page. `data-swap` names the part that the answer replaces.

import { keepDrafts, saveDrafts } from "./drafts.js";
import { followLanguage } from "./language.js";
import { fetchPage, follow, inTurn, update } from "./live.js";
import { offerSavedReplies } from "./saved_replies.js";
import { useShortcuts } from "./shortcuts.js";
import { noteReplySent, watchUnread } from "./unread.js";
import { noteFiles, takeFiles } from "./uploads.js";

const composer = document.getElementById("composer");
const history = document.getElementById("history");
const notices = document.getElementById("notices");

async function submit(origin, address, options) {
  if (origin.ariaBusy) return;
  const part = document.getElementById(origin.dataset.swap);
  origin.ariaBusy = "true";
  // What was typed from now on would be lost with the old composer.
  if (part === composer) composer.inert = true;
  saveDrafts(composer);
  const answer = await inTurn(() => fetchPage(address, options).then((answer) => show(answer, part))).catch(() => {
    complain(notices.dataset.failure);
  });
  origin.ariaBusy = null;
  if (part?.id === "choosing") (part.querySelector("select") ?? document.getElementById("need-change")).focus();
  if (part?.id === "enclosed") {
    noteFiles();
    focusComposer();
  }
  if (part !== composer) return;
  if (answer?.redirected && answer.url.endsWith("?tab=reply")) noteReplySent();
  composer.inert = false;
  focusComposer();
  if (answer?.ok) history.scrollTop = history.scrollHeight;
}

function show({ response, page }, part) {
  // An error page, such as that of an ended sign-in, leaves the forms as they are.
  if (!page.getElementById("composer")) {
    complain(page.querySelector(".notice")?.textContent ?? notices.dataset.failure);
    return response;
  }
  notices.replaceChildren(...page.getElementById("notices").children);
  update(page);
  part?.replaceChildren(...page.getElementById(part.id).children);
  return response;
}

function complain(sentence) {
  const notice = document.createElement("p");
  notices.replaceChildren(Object.assign(notice, { className: "notice danger", role: "alert", textContent: sentence }));
}

function focusComposer() {
  const fields = [...composer.querySelectorAll("[data-focus], textarea, .field input")];
  const field = fields.find((candidate) => candidate.offsetParent);
  field.focus();
  composer.scrollIntoView({ block: "nearest" });
  if (field.matches("textarea")) field.setSelectionRange(field.value.length, field.value.length);
}

async function insert(passage) {
  const edit = composer.querySelector("a[data-swap]");
  if (edit) await submit(edit, edit.href);
  // Into a note if one is being written: the mode changes only when the counselor changes it.
  const isNote = document.getElementById("tab-note")?.checked;
  const text = document.getElementById(isNote ? "note" : "text");
  if (!text) return;
  if (!isNote) document.getElementById("tab-reply").click();
  text.dispatchEvent(new Event("beforeinput", { bubbles: true }));
  text.value = `${text.value.trimEnd()}\n\n${passage}\n`.trimStart();
  text.dispatchEvent(new Event("input", { bubbles: true }));
  focusComposer();
}

// In the address it outlasts a reload, also once the draft that chose it has been sent.
function keepMode() {
  const chosen = composer.querySelector("[name=tab]:checked");
  if (chosen) window.history.replaceState(null, "", `?tab=${chosen.value}`);
}

// The history gives way as the composer grows, and should do so at its top.
function keepEndInView() {
  let height = history.clientHeight;
  history.scrollTop = history.scrollHeight;
  new ResizeObserver(() => {
    history.scrollTop += Math.max(0, height - history.clientHeight);
    height = history.clientHeight;
  }).observe(history);
}

function enhanceCase() {
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!("swap" in form.dataset)) return;
    event.preventDefault();
    const address = event.submitter?.getAttribute("formaction") ?? form.action;
    submit(form, address, { method: "POST", body: new URLSearchParams(new FormData(form, event.submitter)) });
  });
  document.addEventListener("click", (event) => {
    const control = event.target.closest("a[data-swap], [data-insert]");
    if (!control) return;
    event.preventDefault();
    if (control.dataset.insert) insert(control.dataset.insert);
    else submit(control, control.href);
  });
  composer.addEventListener("keydown", (event) => {
    // A key that is held down must not send a translation that nobody has read.
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.repeat) return;
    event.preventDefault();
    event.target.closest("form")?.querySelector("[data-shortcut]").click();
  });
  history.addEventListener("toggle", ({ target }) => target.scrollIntoView({ block: "nearest" }), true);
  composer.addEventListener("change", keepMode);
  composer.addEventListener("submit", keepMode);
  keepDrafts(composer);
  keepEndInView();
  watchUnread(composer);
  followLanguage(composer);
  offerSavedReplies(composer);
  takeFiles(composer);
}

follow(document.querySelector("[data-events]").dataset);
useShortcuts(focusComposer);
if (composer) enhanceCase();

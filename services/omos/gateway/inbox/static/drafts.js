// Saves what is typed into the composer on the server, and never in the browser.

import { inTurn } from "./live.js";

const PAUSE_MS = 600;
const RETRY_MS = 5000;

const unsaved = new Set();
let timer;

export function keepDrafts(composer) {
  const saveAll = () => saveDrafts(composer);
  composer.addEventListener("input", ({ target }) => {
    if (!target.form) return;
    unsaved.add(target.form);
    target.form.querySelector(".draft-state").textContent = "";
    clearTimeout(timer);
    timer = setTimeout(saveAll, PAUSE_MS);
  });
  // A page that is being left cannot wait for its turn.
  const saveNow = () => unsaved.forEach((form) => save(composer, form));
  addEventListener("beforeunload", saveNow);
  document.addEventListener("visibilitychange", saveNow);
}

export function saveDrafts(composer) {
  clearTimeout(timer);
  return inTurn(() => Promise.all([...unsaved].map((form) => save(composer, form))));
}

async function save(composer, form) {
  unsaved.delete(form);
  // Its text has been sent meanwhile, and must not come back as a draft.
  if (!form.isConnected) return;
  const body = new URLSearchParams(new FormData(form));
  const response = await fetch(composer.dataset.drafts, { method: "POST", body, keepalive: true }).catch(() => null);
  const state = form.querySelector(".draft-state");
  state.textContent = response?.ok ? state.dataset.saved : state.dataset.unsaved;
  if (response?.ok) return;
  unsaved.add(form);
  clearTimeout(timer);
  timer = setTimeout(() => saveDrafts(composer), RETRY_MS);
}

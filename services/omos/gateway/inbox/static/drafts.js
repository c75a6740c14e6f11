// Saves what is typed into the composer on the server, and never in the browser.

import { fetchPage, inTurn } from "./live.js";

const PAUSE_MS = 600;
const RETRY_MS = 5000;

const unsaved = new Set();
let timer;

export function keepDrafts(composer) {
  const saveAll = () => saveDrafts(composer);
  composer.addEventListener("input", ({ target }) => {
    if (!target.form?.matches(".panel")) return;
    unsaved.add(target.form);
    target.form.querySelector(".draft-state").textContent = "";
    clearTimeout(timer);
    timer = setTimeout(saveAll, PAUSE_MS);
  });
  composer.addEventListener("click", ({ target }) => {
    const { discard } = target.dataset;
    const { form } = target;
    if (discard) inTurn(() => save(composer, form, discard)).then(() => form.querySelector("textarea, .field input").focus());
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

async function save(composer, form, discard = "") {
  unsaved.delete(form);
  // Its text has been sent meanwhile, and must not come back as a draft.
  if (!form.isConnected) return;
  const body = new URLSearchParams([...new FormData(form), ["discard", discard]]);
  const options = { method: "POST", body, keepalive: true, headers: { "X-Refresh": "1" } };
  const { response, page } = await fetchPage(composer.dataset.drafts, options).catch(() => ({}));
  const state = form.querySelector(".draft-state");
  state.textContent = response?.ok ? state.dataset.saved : state.dataset.unsaved;
  if (response?.ok) return showOthers(form.querySelector(".other-drafts"), page.body);
  unsaved.add(form);
  clearTimeout(timer);
  timer = setTimeout(() => saveDrafts(composer), RETRY_MS);
}

// What is unchanged stays, so that a screen reader does not repeat it with each save.
function showOthers(part, fresh) {
  if (part.textContent.trim() !== fresh.textContent.trim()) part.replaceChildren(...fresh.children);
  else part.querySelector("[name=version]").value = fresh.querySelector("[name=version]").value;
}

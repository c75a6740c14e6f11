// Uploads a reply's files as they are chosen, one after another. They then belong to the draft.

import { inTurn } from "./live.js";

const LONGEST_SILENCE_MS = 90_000;

const byId = (id) => document.getElementById(id);
let lastUpload = Promise.resolve();

export function takeFiles(composer) {
  composer.addEventListener("click", ({ target }) => {
    // Without scripts, a request takes one file.
    if (target.closest("#attach")) Object.assign(byId("file"), { multiple: true }).click();
  });
  composer.addEventListener("change", ({ target }) => {
    if (target.id !== "file") return;
    for (const refused of byId("uploads").querySelectorAll(".refused")) refused.remove();
    for (const file of target.files) add(file, target);
    target.value = "";
  });
  composer.addEventListener("submit", holdReply);
}

/** Files need no words. */
export function noteFiles() {
  byId("text").required = !byId("enclosed").children.length;
}

// A reply that says "see the attached form" must not leave without it.
function holdReply(event) {
  if (!event.target.matches(".for-reply") || !byId("uploads").querySelector(".upload:not(.refused)")) return;
  event.preventDefault();
  event.stopPropagation();
  byId("uploads").querySelector(".upload:not(.refused) [role=status]").textContent = byId("uploads").dataset.wait;
}

function add(file, { form, dataset }) {
  const row = byId("upload-row").content.firstElementChild.cloneNode(true);
  const [status, bar, retry, discard] = ["[role=status]", "progress", "[data-retry]", "[data-drop]"].map((part) => row.querySelector(part));
  const body = new FormData(form);
  const request = new XMLHttpRequest();
  const say = (sentence, mayRetry = false) => {
    status.textContent = sentence;
    bar.hidden = Boolean(sentence);
    retry.hidden = !mayRetry;
    row.classList.toggle("refused", Boolean(sentence) && !mayRetry);
  };
  const attempt = async () => {
    if (!row.isConnected) return;
    const page = await post(request, form.action, body, bar);
    const problem = page?.querySelector(".notice[role=alert], .notice.danger")?.textContent.trim();
    if (page && request.status === 200 && page.getElementById("enclosed")) await inTurn(() => arrive(row, page));
    else say(problem ?? byId("notices").dataset.failure, ![413, 422].includes(request.status));
  };
  const enqueue = () => {
    say("");
    lastUpload = lastUpload.then(attempt);
  };
  body.set("file", file);
  row.querySelector("bdi").textContent = bar.ariaLabel = file.name;
  retry.addEventListener("click", enqueue);
  discard.addEventListener("click", () => {
    request.abort();
    row.remove();
    byId("attach")?.focus();
  });
  byId("uploads").append(row);
  if (file.size > dataset.limit) say(dataset.tooLarge);
  else enqueue();
}

function arrive(row, page) {
  row.remove();
  if (!byId("enclosed")) return;
  byId("enclosed").replaceChildren(...page.getElementById("enclosed").children);
  noteFiles();
}

/** Resolves to the page that OMoS answered with, if it did. Unlike fetch, this tells how far it has come. */
function post(request, address, body, bar) {
  return new Promise((resolve) => {
    let watchdog;
    const wait = () => {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => request.abort(), LONGEST_SILENCE_MS);
    };
    request.open("POST", address);
    request.responseType = "document";
    request.upload.onprogress = ({ loaded, total }) => {
      bar.value = total ? loaded / total : 0;
      wait();
    };
    request.onloadend = () => {
      clearTimeout(watchdog);
      resolve(request.getResponseHeader("OMoS-Reply") ? request.response : null);
    };
    wait();
    request.send(body);
  });
}

// Loads the scripts, styles and texts for letters, which most visits never need.

import { ApiError, request } from "./api.js";
import { announce } from "./conversation.js";
import { all, element } from "./dom.js";
import { FILES, recall, recallDraft } from "./memory.js";
import { action } from "./notices.js";
import { page } from "./page.js";

/** `parts` is letter-parts.js, once it is there. `isMissed` says that something cannot be shown until then. */
export const letters = { parts: null, isMissed: false };

let loading = null;

export function setUpLetters() {
  const choose = action(async () => (await loadLetters()).chooseFiles());
  for (const button of all("[data-attach]")) button.addEventListener("click", choose);
  if (recallDraft(FILES) || recall().unsent.some(({ uploads }) => uploads)) miss();
}

export function canShow({ attachments, reply }) {
  return letters.parts || !(attachments.length || reply?.letter) || miss();
}

export function loadLetters() {
  return (loading ??= load().catch(() => {
    loading = null;
    throw new ApiError(0);
  }));
}

// After a failure, the next change tries again. Every poll is one.
function miss() {
  letters.isMissed = true;
  loadLetters().catch(() => {});
}

async function load() {
  const address = (name) => new URL(name, import.meta.url).href;
  page.letters = await request("GET", `letters.json?language=${page.language}`);
  // A browser never repeats an import that has failed, so all of it goes into its cache first.
  await Promise.all(page.letters.files.map((name) => request("GET", address(name))));
  await new Promise((load, error) => {
    document.head.append(element("link", { rel: "stylesheet", href: address("letter-parts.css"), load, error }));
  });
  const parts = await import("./letter-parts.js");
  Object.assign(letters, { parts, isMissed: false });
  announce();
  return parts;
}

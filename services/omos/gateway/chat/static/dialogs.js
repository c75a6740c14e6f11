// Opens and closes the sheets. Only one is open at a time.

import { all, byId } from "./dom.js";

export function setUpDialogs() {
  for (const button of all("[data-open]")) button.addEventListener("click", () => openDialog(button.dataset.open));
  all("dialog").forEach(frame);
}

/** Gives a dialog its title, its ways to close and its quick exit. */
export function frame(dialog) {
  const sheet = byId("sheet").content.firstElementChild.cloneNode(true);
  sheet.querySelector("h2").textContent = dialog.getAttribute("aria-label");
  sheet.firstElementChild.after(...dialog.childNodes);
  dialog.append(sheet);
  dialog.addEventListener("click", ({ target }) => (target === dialog || target.closest("[data-close]")) && dialog.close());
}

export function openDialog(id) {
  closeDialog();
  byId(id).querySelector(".problem").textContent = "";
  byId(id).showModal();
}

export function closeDialog() {
  document.querySelector("dialog[open]")?.close();
}

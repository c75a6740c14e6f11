// Opens and closes the sheets. Only one is open at a time.

import { all, byId } from "./dom.js";

export function setUpDialogs() {
  for (const button of all("[data-open]")) button.addEventListener("click", () => openDialog(button.dataset.open));
  for (const button of all("[data-close]")) button.addEventListener("click", closeDialog);
  for (const dialog of all("dialog")) {
    dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  }
}

export function openDialog(id) {
  closeDialog();
  byId(id).querySelector(".problem").textContent = "";
  byId(id).showModal();
}

export function closeDialog() {
  document.querySelector("dialog[open]")?.close();
}

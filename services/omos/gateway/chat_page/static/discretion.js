// For someone whose phone is watched.

import { all } from "./dom.js";
import { forgetThisTab, isRemembered, setRemembered } from "./memory.js";

export function setUpDiscretion() {
  for (const link of all(".quick-exit")) link.addEventListener("click", leave);
  // The page keeps to one entry in the tab's history, which the quick exit then replaces.
  for (const link of all("[data-in-place]")) link.addEventListener("click", goInPlace);
  const boxes = all("[data-do-not-remember]");
  const show = () => boxes.forEach((box) => (box.checked = !isRemembered()));
  for (const box of boxes) {
    box.addEventListener("change", () => {
      setRemembered(!box.checked);
      show();
    });
  }
  show();
}

function leave(event) {
  // At once, because the other page may take seconds to arrive.
  document.body.hidden = true;
  forgetThisTab();
  addEventListener("pagehide", forgetThisTab);
  goInPlace(event);
}

function goInPlace(event) {
  event.preventDefault();
  location.replace(event.currentTarget.href);
}

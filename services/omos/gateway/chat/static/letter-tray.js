// Shows the chosen files: above the field until they are sent, and then in their message until it has arrived.

import { on } from "./conversation.js";
import { all, byId, element, icon } from "./dom.js";
import { chooseFiles } from "./letter-choice.js";
import { entries, picked, trouble } from "./letter-files.js";
import { upload, withdraw } from "./letter-uploads.js";
import { page, texts } from "./page.js";

const { words } = page.letters;

const list = element("ul", { class: "tiles" });
const status = element("span", { role: "status" });
const retry = element("button", { class: "quiet", click: upload }, texts.retry);
const refusals = element("div", { id: "refusals", role: "alert" });
const tray = element(
  "div",
  { id: "tray", role: "group", "aria-label": words.chosen, tabindex: -1 },
  refusals,
  list,
  element("p", {}, status, retry),
);
let shownIds = "";
let shownRefusals = "";

export function setUpTray() {
  byId("composer").before(tray);
  for (const name of ["change", "files"]) on(name, render);
  on("progress", showProgress);
  on("sent", () => {
    trouble.refusals = [];
    render();
  });
  render();
}

export function unsentFiles(uploads) {
  return element("ul", { class: "tiles" }, entries.filter(({ id }) => uploads.includes(id)).map(tile));
}

function render() {
  const ids = picked().map(({ id }) => id).join();
  if (ids !== shownIds) showTiles(ids);
  if (JSON.stringify(trouble.refusals) !== shownRefusals) showRefusals();
  const text = sentence();
  if (status.textContent !== text) status.textContent = text;
  retry.hidden = !trouble.failure;
  tray.classList.toggle("is-empty", !ids && !text && !trouble.refusals.length);
  showProgress();
}

function showTiles(ids) {
  const hasGrown = ids.length > shownIds.length;
  const more = element("button", { class: "more", click: chooseFiles }, icon("plus"), words.addPage);
  const mayAdd = ids && all("[data-attach]").length;
  shownIds = ids;
  list.replaceChildren(...picked().map(tile), mayAdd ? element("li", {}, more) : "");
  list.hidden = !ids;
  if (hasGrown) more.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function showRefusals() {
  shownRefusals = JSON.stringify(trouble.refusals);
  const causes = [...new Set(trouble.refusals.map(([, cause]) => cause))];
  const line = (cause) => {
    const names = trouble.refusals.filter((each) => each[0] && each[1] === cause).map(([name]) => name);
    return element("p", {}, names.length > 0 && element("b", {}, element("bdi", {}, names.join(", "))), cause);
  };
  refusals.replaceChildren(...causes.map(line));
}

function sentence() {
  if (trouble.failure) return trouble.failure.status ? words.delayed : words.offline;
  if (!picked().length) return "";
  return picked().some(({ transfer }) => transfer) ? words.uploading : words.ready;
}

function tile(entry, index) {
  const label = words.file.replace("{number}", index + 1);
  const remove = () => {
    withdraw(entry);
    (picked().length ? tray : document.querySelector("#composer button")).focus();
  };
  return element(
    "li",
    { class: "tile" },
    preview(entry),
    element("span", { class: "number", "aria-hidden": true }, String(index + 1)),
    element("progress", { "aria-label": label, "data-upload": entry.id, value: entry.share, hidden: entry.isStored ? "" : null }),
    element("button", { class: "round", "aria-label": words.remove.replace("{number}", index + 1), click: remove }, icon("close")),
  );
}

/** Most browsers cannot show HEIC, and after a reload there is nothing to show. */
function preview(entry) {
  const name = element("bdi", {}, entry.file?.name ?? (entry.isPdf && "PDF"));
  const sign = element("span", { class: "sign" }, icon(entry.isPdf ? "page" : "camera"), name);
  if (entry.isPdf || !entry.file) return sign;
  entry.preview ??= URL.createObjectURL(entry.file);
  const image = element("img", { src: entry.preview, alt: entry.file.name, decoding: "async", error: () => image.replaceWith(sign) });
  return image;
}

function showProgress() {
  for (const bar of all("[data-upload]")) {
    const entry = entries.find(({ id }) => id === bar.dataset.upload);
    bar.hidden = !entry || entry.isStored;
    // With no value it shows that the server is checking the file.
    if (entry?.share === 1) bar.removeAttribute("value");
    else bar.value = entry?.share ?? 0;
  }
}

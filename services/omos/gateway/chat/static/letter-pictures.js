// A message's files, small in the chat and large in a sheet. The token cannot go with an <img>, so they are fetched.

import { FILE_TIMEOUT_MS } from "./api.js";
import { call, chat, on } from "./conversation.js";
import { frame, openDialog } from "./dialogs.js";
import { byId, element, icon, saveFile } from "./dom.js";
import { action, complain } from "./notices.js";
import { page, texts } from "./page.js";

const { words } = page.letters;
const failedThumbnails = new Set();
// How to load each file's thumbnail, by the file's id.
const thumbnails = new Map();
const seenReadings = new Set(readings().map(({ sequence }) => sequence));

// Every poll is a change.
on("change", () => failedThumbnails.forEach((load) => failedThumbnails.delete(load) && load()));
on("change", showUpright);
on("switch", () => {
  for (const each of [failedThumbnails, thumbnails, seenReadings]) each.clear();
  byId("viewer")?.remove();
});

export function sentFiles(attachments) {
  return element("ul", { class: "tiles sent" }, attachments.map(tile));
}

function readings() {
  return [...chat.messages.values()].filter(({ reply }) => reply?.letter);
}

/** Reading turns a page that was upside down. A reading that follows an emergency names no message. */
function showUpright() {
  for (const { sequence, answers } of readings().filter(({ sequence }) => !seenReadings.has(sequence))) {
    seenReadings.add(sequence);
    const sent = [...chat.messages.values()].filter((each) => (answers ? each.sequence === answers : each.sequence < sequence));
    for (const { id } of sent.flatMap(({ attachments }) => attachments)) thumbnails.get(id)?.();
  }
}

function tile(attachment, index) {
  const isPdf = attachment.media_type === "application/pdf";
  const title = (isPdf && attachment.name) || words.file.replace("{number}", index + 1);
  const sign = element("span", { class: "sign" }, icon(isPdf ? "page" : "camera"));
  const show = (image) => open.firstChild.replaceWith(image);
  const load = () => picture(attachment, "1?small=true", "").then(show, () => failedThumbnails.add(load));
  // One after the other, so that the newer picture stays.
  let loading = load();
  thumbnails.set(attachment.id, () => (loading = loading.then(load)));
  const open = element(
    "button",
    { "aria-label": words.open.replace("{name}", () => title), click: () => view(attachment, title) },
    sign,
    isPdf && element("bdi", { class: "name" }, attachment.name ?? "PDF"),
  );
  return element("li", { class: "tile" }, open);
}

function fetchFile(path) {
  return call("GET", `/attachments/${path}`, undefined, FILE_TIMEOUT_MS);
}

async function picture({ id }, address, alt) {
  const src = URL.createObjectURL(await fetchFile(`${id}/pages/${address}`));
  return element("img", { src, alt, load: () => URL.revokeObjectURL(src) });
}

function view(attachment, title) {
  const { id, media_type: type } = attachment;
  const pages = element("div", { class: "pages", tabindex: 0, role: "group", "aria-label": title });
  const enlarge = () => zoom.setAttribute("aria-pressed", pages.classList.toggle("enlarged"));
  const zoom = element("button", { class: "button", "aria-pressed": false, click: enlarge }, icon("plus"), words.enlarge);
  const save = async () => saveFile(await fetchFile(id), fileName(attachment.name, type));
  const download = element("button", { class: "button", click: action(save) }, icon("download"), words.save);
  const viewer = element(
    "dialog",
    { id: "viewer", "aria-label": title, close: () => viewer.remove() },
    pages,
    element("div", { class: "buttons" }, zoom, download),
    element("p", { class: "small" }, words.saved),
  );
  frame(document.body.appendChild(viewer));
  openDialog("viewer");
  showPages(attachment, pages).catch(() => viewer.open && complain(texts.failed));
}

async function showPages(attachment, place) {
  for (let number = 1; number <= attachment.pages && place.isConnected; number++) {
    place.append(await picture(attachment, number, words.page.replace("{number}", number)));
  }
}

/** The ending is that of what the server made of the file, whatever it was called. */
function fileName(name, type) {
  return `${(name ?? "").replace(/\.[^.]*$/, "") || "file"}.${type === "application/pdf" ? "pdf" : "jpg"}`;
}

// The files that were chosen and are not yet in the chat. Their bytes are only ever in memory.
// The tab keeps their random ids, so that what has been uploaded outlasts a reload.

import { announce, call, chat, randomId } from "./conversation.js";
import { FILES, keepDraft, recall, recallDraft } from "./memory.js";
import { page } from "./page.js";

const { words, limits } = page.letters;

/** In the order of the pages. After a reload, an entry has no `file`. */
export const entries = JSON.parse(recallDraft(FILES) || "[]");

/** `refusals` are pairs of a file's name and the cause. `failure` is why an upload has to be repeated. */
export const trouble = { refusals: [], failure: null };

export function messageOf({ id }) {
  return recall().unsent.find(({ uploads }) => uploads?.includes(id));
}

/** Those that the next message takes along. */
export function picked() {
  const arrived = new Set([...chat.messages.values()].map((message) => message.client_id));
  return entries.filter((entry) => !messageOf(entry) && !(entry.sentAs && arrived.has(entry.sentAs)));
}

export function pickedIds() {
  return picked().length ? picked().map(({ id }) => id) : undefined;
}

export function addFiles(files) {
  trouble.refusals = [];
  for (const file of files) {
    if (entries.some((entry) => isSame(entry.file, file))) continue;
    const cause = obstacle(file);
    if (cause) trouble.refusals.push([file.name, cause]);
    else entries.push({ id: randomId(), file, isPdf: file.type === "application/pdf", isStored: false, share: 0 });
  }
  changed();
}

/** Takes it back from the server too. If that fails, it expires there. */
export function removeFile(entry) {
  if (chat.token) call("DELETE", `/uploads/${entry.id}`).catch(() => {});
  forgetFiles([entry]);
}

export function forgetFiles(leaving) {
  for (const entry of leaving.filter((each) => entries.includes(each))) {
    entries.splice(entries.indexOf(entry), 1);
    entry.transfer?.abort();
    if (entry.preview) URL.revokeObjectURL(entry.preview);
  }
  changed();
}

export function changed() {
  const kept = entries.map(({ id, isPdf, isStored, sentAs }) => ({ id, isPdf, isStored, sentAs }));
  keepDraft(kept.length ? JSON.stringify(kept) : "", FILES);
  announce("files");
}

function obstacle(file) {
  if (file.size > limits.maxBytes) return words.tooLarge.replace("{size}", limits.maxMegabytes);
  return picked().length >= limits.maxFiles && words.tooMany.replace("{count}", limits.maxFiles);
}

function isSame(known, file) {
  return ["name", "size", "lastModified"].every((fact) => known?.[fact] === file[fact]);
}

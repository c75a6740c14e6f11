// Uploads the chosen files one after another, and sends their message once all have arrived.

import { giveBack } from "./composer.js";
import { announce, chat, ensureStarted, on, refresh } from "./conversation.js";
import { byId } from "./dom.js";
import { changed, entries, forgetFiles, messageOf, picked, removeFile, trouble } from "./letter-files.js";
import { transfer } from "./letter-transfer.js";
import { flush, send, takeOut } from "./outbox.js";
import { page, texts } from "./page.js";

const FIRST_RETRY_MS = 2_000;
const LONGEST_RETRY_MS = 30_000;

const { words } = page.letters;

let isUploading = false;
let retryMs = FIRST_RETRY_MS;
let retryTimer;

export function setUpUploads() {
  let { token } = chat;
  on("switch", () => {
    // The next chat on this device may be someone else's.
    if (token) {
      Object.assign(trouble, { refusals: [], failure: null });
      forgetFiles([...entries]);
    }
    ({ token } = chat);
  });
  on("change", settle);
  addEventListener("online", upload);
  byId("accepting")?.addEventListener("change", upload);
  refuse(picked().filter(({ isStored }) => !isStored), words.lost);
}

/** Something has changed, so the pauses between attempts begin anew. */
export function upload() {
  retryMs = FIRST_RETRY_MS;
  uploadAll();
}

async function uploadAll() {
  if (isUploading) return;
  isUploading = true;
  clearTimeout(retryTimer);
  let failure = null;
  for (let entry; !failure && (entry = entries.find(isDue)); ) failure = await uploadOne(entry);
  if (failure) retryTimer = setTimeout(uploadAll, Math.max(retryMs, failure.retryAfterSeconds * 1000));
  retryMs = failure ? Math.min(2 * retryMs, LONGEST_RETRY_MS) : FIRST_RETRY_MS;
  trouble.failure = failure;
  isUploading = false;
  changed();
}

/**
 * Resolves to the stored message, or to nothing while it waits for its files.
 * Words are offered at once, since the server takes an emergency without the files.
 */
export async function sendWithFiles(message, post) {
  const own = entries.filter(({ id }) => message.uploads.includes(id));
  const isUnderWay = own.some(({ file, isStored }) => file && !isStored);
  for (const entry of own) entry.sentAs = message.client_id;
  changed();
  try {
    return await post();
  } catch (error) {
    if (error.code === "upload_gone") awaitFiles(message, own, isUnderWay);
    else if (error.code === "attachments_off") refuse(own, error.notice, message);
    else if (error.status === 422 && error.notice) refuse([], error.notice, message);
    else throw error;
    return null;
  }
}

/** What the person wrote with the file returns to the field, with the other files. */
export function withdraw(entry) {
  const message = messageOf(entry);
  trouble.refusals = [];
  removeFile(entry);
  if (message) handBack(message);
  upload();
}

// Where a region asks for consent, no file leaves the device before the server has said that it has it.
function isDue(entry) {
  const mayLeave = byId("accepting")?.checked !== false || (entry.isAwaited && messageOf(entry));
  return entry.file && !entry.isStored && mayLeave;
}

/** Resolves to the failure, if trying again may help. */
async function uploadOne(entry) {
  try {
    await ensureStarted();
    if (!entries.includes(entry)) return null;
    const arrival = transfer(entry);
    changed();
    await arrival;
    entry.isStored = true;
    trouble.failure = null;
    changed();
    const message = messageOf(entry);
    if (message && entries.every(({ id, isStored }) => isStored || !message.uploads.includes(id))) flush();
  } catch (error) {
    entry.share = 0;
    if (!entries.includes(entry)) return null;
    if (error.isGone) refresh();
    if (error.code === "consent_required") return askForConsent(entry);
    if (error.status === 413) refuse([entry], error.notice ?? words.tooLargeHere);
    else if ([400, 403, 409, 422].includes(error.status)) refuse([entry], error.notice ?? texts.failed);
    else if (await isReadable(entry.file)) return error;
    else refuse([entry], words.lost);
  }
  return null;
}

function askForConsent(entry) {
  const message = messageOf(entry);
  if (message) handBack(message);
  // The page is older than the region's demand, and the composer now reloads it.
  if (!byId("consent")) forgetFiles([entry]);
  announce("unaccepted", []);
  return null;
}

function awaitFiles(message, own, isUnderWay) {
  const missing = own.filter(({ isStored }) => !isStored);
  // If none is missing, the server has let them expire.
  const needed = isUnderWay || missing.length ? missing : own;
  const lost = needed.filter(({ file, hasExpired }) => !file || (hasExpired && !isUnderWay));
  if (lost.length || own.length < message.uploads.length) return refuse(lost, words.lost, message);
  for (const entry of needed) Object.assign(entry, { isAwaited: true, isStored: false, hasExpired: !isUnderWay });
  return upload();
}

function refuse(refused, cause, message = refused[0] && messageOf(refused[0])) {
  if (!refused.length && !message) return;
  trouble.refusals.push([refused.length === 1 && refused[0].file?.name, cause]);
  forgetFiles(refused);
  if (message) handBack(message);
}

function handBack(message) {
  takeOut(message);
  giveBack([message]);
  announce();
}

/** Lets go of the files whose message is in the chat. Those that an emergency left behind follow it. */
function settle() {
  for (const { client_id: clientId, attachments } of chat.messages.values()) {
    const own = entries.filter(({ sentAs }) => sentAs && sentAs === clientId);
    if (!own.length) continue;
    const behind = own.slice(attachments.length);
    for (const entry of behind) entry.sentAs = null;
    takeOut({ client_id: clientId });
    forgetFiles(own.slice(0, attachments.length));
    if (behind.length) send("", behind.map(({ id }) => id));
  }
}

// A phone may take back its leave to read a file, which fails like a bad connection.
function isReadable(file) {
  return file.slice(0, 1).arrayBuffer().then(() => true, () => false);
}

// What this device keeps of a chat: token, language, reading position and unsent messages.

import { page } from "./page.js";

const CHAT = "omos.chat.";
const DRAFT = "omos.draft";
// The quick exit clears every key that begins as the draft's does.
export const FILES = `${DRAFT}.files.${page.region}`;
const DO_NOT_REMEMBER = "omos.tab-only";

const lasting = storage("localStorage");
const thisTab = storage("sessionStorage");

/** Where the browser forbids storage, the chat works until the page is left. */
function storage(name) {
  try {
    window[name].setItem("omos.probe", "");
    window[name].removeItem("omos.probe");
    return window[name];
  } catch {
    return {};
  }
}

/** A chat stays where it is. The tab's last choice decides only for a new one. */
function place(region = page.region) {
  const holder = [thisTab, lasting].find((each) => each[CHAT + region]);
  return holder ?? (thisTab[DO_NOT_REMEMBER] ? thisTab : lasting);
}

export function isRemembered() {
  return place() === lasting;
}

/** Whether the device remembers a chat of this region beside the one in this tab. */
export function hidesAnother() {
  const { token, unsent } = JSON.parse(lasting[CHAT + page.region] ?? "{}");
  return !isRemembered() && Boolean(token || unsent?.length);
}

/** Moves this chat, and no other. */
export function setRemembered(remembered) {
  if (hidesAnother()) return;
  const kept = recall();
  forgetChat();
  if (remembered) delete thisTab[DO_NOT_REMEMBER];
  else keepInThisTab();
  keep(kept);
}

/** What is kept from now on leaves a remembered chat as it is. */
export function keepInThisTab() {
  thisTab[DO_NOT_REMEMBER] = "yes";
  thisTab[CHAT + page.region] = "{}";
}

/** For a chat that a code has opened on another region's page. It replaces no remembered one. */
export function keepForRegion(region, kept, isTabOnly) {
  const key = CHAT + region;
  (isTabOnly || thisTab[key] || lasting[key] ? thisTab : lasting)[key] = JSON.stringify(kept);
}

export function recall(region = page.region) {
  return { token: null, seen: 0, unsent: [], ...JSON.parse(place(region)[CHAT + region] ?? "{}") };
}

export function keep(changes) {
  place()[CHAT + page.region] = JSON.stringify({ ...recall(), language: page.language, ...changes });
}

export function forgetChat() {
  delete place()[CHAT + page.region];
}

export function recallDraft(key = DRAFT) {
  return thisTab[key] ?? "";
}

export function keepDraft(text, key = DRAFT) {
  if (text) thisTab[key] = text;
  else delete thisTab[key];
}

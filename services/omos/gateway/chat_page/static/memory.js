// What this device keeps of a chat: token, language, reading position and unsent messages.

import { page } from "./page.js";

const CHAT = "omos.chat.";
const DRAFT = "omos.draft";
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

const chatKeys = (place) => Object.keys(place).filter((key) => key.startsWith(CHAT));
const place = () => (isRemembered() ? lasting : thisTab);

export function isRemembered() {
  return !thisTab[DO_NOT_REMEMBER];
}

export function setRemembered(remembered) {
  const from = place();
  if (remembered) delete thisTab[DO_NOT_REMEMBER];
  else thisTab[DO_NOT_REMEMBER] = "yes";
  if (from === place()) return;
  for (const key of chatKeys(from)) {
    place()[key] = from[key];
    delete from[key];
  }
}

export function recall(region = page.region) {
  return { token: null, seen: 0, unsent: [], ...JSON.parse(place()[CHAT + region] ?? "{}") };
}

export function keep(changes) {
  place()[CHAT + page.region] = JSON.stringify({ ...recall(), language: page.language, ...changes });
}

export function forgetChat() {
  delete place()[CHAT + page.region];
}

export function recallDraft() {
  return thisTab[DRAFT] ?? "";
}

export function keepDraft(text) {
  if (text) thisTab[DRAFT] = text;
  else delete thisTab[DRAFT];
}

export function forgetThisTab() {
  for (const key of [DRAFT, ...chatKeys(thisTab)]) delete thisTab[key];
}

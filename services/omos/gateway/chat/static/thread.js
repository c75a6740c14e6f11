// The list of messages: what is shown, where it scrolls to, and what is still unread.

import { ONE_PART, call, chat, firstSequence, on, store } from "./conversation.js";
import { byId, element } from "./dom.js";
import { canShow, letters } from "./letters.js";
import { keep, recall } from "./memory.js";
import { callButtons, messageElement, unsentElement } from "./message.js";
import { action } from "./notices.js";
import { outbox, unsentMessages } from "./outbox.js";
import { texts } from "./page.js";
import { reportAllSeen } from "./reports.js";

const NEAR_END_PX = 80;
const PINNED_MS = 3_600_000;

const scroller = byId("scroller");
const thread = byId("thread");
const pinned = byId("pinned-numbers");
const neutralTitle = document.title;
const divider = element("p", { class: "divider" }, texts.unread);

const shown = new Map();
let shownUnsent = "";
let hasHistory = false;
// False while the newcomer reads further up, where new messages must not pull them away.
let isFollowing = true;

export function setUpThread() {
  on("switch", clear);
  on("change", render);
  on("sent", () => {
    divider.remove();
    scrollToEnd();
  });
  let wasAtEnd = false;
  scroller.addEventListener("scroll", () => {
    wasAtEnd = isAtEnd();
    isFollowing = wasAtEnd || isInView(thread.lastElementChild);
    markRead();
  });
  document.addEventListener("visibilitychange", markRead);
  byId("to-unread").addEventListener("click", () => {
    scrollToShow(shown.get(unread()[0]?.sequence));
    scroller.focus();
  });
  byId("earlier").addEventListener("click", action(showEarlier));
  // A phone's keyboard or a banner takes room from the list.
  new ResizeObserver(() => wasAtEnd && shown.size && scrollToEnd()).observe(scroller);
}

async function showEarlier() {
  const { token } = chat;
  const first = firstSequence();
  const { messages } = await call("GET", `?before=${first}&${ONE_PART}`);
  if (token !== chat.token) return;
  messages.forEach(store);
  const node = shown.get(Math.min(...shown.keys()));
  const { top } = node.getBoundingClientRect();
  thread.setAttribute("aria-live", "off");
  hasHistory = isFollowing = false;
  render();
  scroller.scrollTop += node.getBoundingClientRect().top - top;
  node.tabIndex = -1;
  node.focus({ preventScroll: true });
}

function clear() {
  shown.clear();
  thread.replaceChildren();
  pinned.replaceChildren();
  thread.setAttribute("aria-live", "off");
  hasHistory = false;
  isFollowing = true;
}

function render() {
  const unsent = unsentMessages();
  const typing = byId("typing");
  const startsTyping = typing.hidden && chat.state?.answering;
  byId("welcome").hidden = Boolean(chat.messages.size || unsent.length || (chat.token && !chat.state));
  typing.hidden = !chat.state?.answering;
  byId("earlier").hidden = !(chat.state && chat.messages.size && firstSequence() > 1);
  renderUnsent(unsent);
  const fresh = [...chat.messages.values()].filter((message) => !shown.has(message.sequence) && canShow(message));
  fresh.forEach(insert);
  if (fresh.length) pinNumbers();
  chat.messages.forEach(updateAppointment);
  const [firstUnread] = unread();
  const isAway = !hasHistory || document.hidden || !isFollowing;
  if (fresh.includes(firstUnread) && isAway) shown.get(firstUnread.sequence).before(divider);
  if (isFollowing && (fresh.length || startsTyping)) scrollToShow(shown.get(firstUnread?.sequence));
  if (chat.state && !hasHistory) {
    hasHistory = true;
    // From here on only, or a screen reader would recite the whole history.
    requestAnimationFrame(() => thread.setAttribute("aria-live", "polite"));
  }
  markRead();
}

function insert(message) {
  const node = messageElement(message);
  const next = Math.min(...[...shown.keys()].filter((sequence) => sequence > message.sequence));
  thread.insertBefore(node, shown.get(next) ?? null);
  shown.set(message.sequence, node);
}

/** Later messages must not push an emergency's numbers out of view. */
function pinNumbers() {
  const messages = [...chat.messages.values()].sort((a, b) => b.sequence - a.sequence);
  const [latest] = messages;
  const alarm = messages.find(({ reply }) => reply?.outcome === "emergency") ?? chat.alarm ?? latest;
  const stays = alarm !== latest && new Date(latest.created_at) - new Date(alarm.created_at) <= PINNED_MS;
  pinned.replaceChildren(stays ? callButtons(alarm.reply.numbers.slice(0, 3), alarm.language) : "");
}

function updateAppointment(message) {
  const node = shown.get(message.sequence);
  if (!message.appointment || node.querySelector(`.appointment.${message.appointment.state}`)) return;
  shown.set(message.sequence, messageElement(message));
  node.replaceWith(shown.get(message.sequence));
}

function renderUnsent(unsent) {
  const hasFailed = Boolean(outbox.error);
  const wanted = JSON.stringify([unsent, hasFailed, !letters.parts]);
  if (wanted === shownUnsent) return;
  shownUnsent = wanted;
  byId("unsent").replaceChildren(...unsent.map((message) => unsentElement(message, hasFailed)));
  if (isFollowing && unsent.length) scrollToEnd();
}

function unread() {
  const { seen } = recall();
  return [...chat.messages.values()]
    .filter(({ sequence, author }) => sequence > seen && shown.has(sequence) && (author === "bot" || author === "counselor"))
    .sort((a, b) => a.sequence - b.sequence);
}

function markRead() {
  const read = document.hidden ? [] : unread().filter(({ sequence }) => isInView(shown.get(sequence)));
  if (read.length) keep({ seen: read[read.length - 1].sequence });
  const count = unread().length;
  document.title = count ? `(${count}) ${neutralTitle}` : neutralTitle;
  byId("to-unread").hidden = !count;
  if (!count && !document.hidden) reportAllSeen();
}

/** As far down as possible without losing the beginning of this message. */
function scrollToShow(node) {
  scrollToEnd();
  if (!node) return;
  const start = node.previousElementSibling === divider ? divider : node;
  const hiddenPx = scroller.getBoundingClientRect().top + 12 - start.getBoundingClientRect().top;
  if (hiddenPx > 0) scroller.scrollTop -= hiddenPx;
}

function scrollToEnd() {
  isFollowing = true;
  scroller.scrollTop = scroller.scrollHeight;
}

function isAtEnd() {
  return scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END_PX;
}

function isInView(node) {
  return !node || node.getBoundingClientRect().top < scroller.getBoundingClientRect().bottom - 24;
}

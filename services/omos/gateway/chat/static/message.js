// One message, always under the name of who speaks.

import { appointmentCard } from "./appointment.js";
import { announce, call, refresh } from "./conversation.js";
import { byId, disclosure, element, icon, runs } from "./dom.js";
import { letters } from "./letters.js";
import { action } from "./notices.js";
import { flush, send } from "./outbox.js";
import { formatTime, texts } from "./page.js";
import { pageLink, quotations } from "./quote.js";
import { speakButton } from "./speech.js";
import { dialable, directionOf, paragraph } from "./text.js";

export function counselorTitle(name) {
  return name ? [element("bdi", {}, name), ` · ${texts.counselor}`] : [texts.counselor];
}

export function messageElement(message) {
  const { author, reply, event } = message;
  if (author === "system") return element("p", { class: "event" }, texts.events[event]);
  const kind = reply ? `outcome-${reply.outcome} priority-${reply.priority}` : "";
  return element(
    "article",
    { class: `message ${author} ${kind}` },
    element("header", {}, speaker(message), sentAt(message), author !== "newcomer" && speakButton(message)),
    element("div", { class: "bubble" }, content(message)),
    reply?.outcome === "answer" && rating(message),
  );
}

export function unsentElement({ text, uploads }, hasFailed) {
  const retry = element("button", { class: "quiet", click: flush }, texts.retry);
  return element(
    "article",
    { class: `message newcomer ${hasFailed ? "failed" : ""}` },
    element("header", {}, hasFailed ? texts.notSent : texts.sending),
    element("div", { class: "bubble" }, uploads && letters.parts?.unsentFiles(uploads), text && paragraph(text)),
    hasFailed && retry,
  );
}

function speaker({ author, counselor_name: name }) {
  if (author === "newcomer") return element("b", {}, texts.you);
  const isBot = author === "bot";
  const avatar = element("span", { class: `avatar ${author}` }, icon(isBot ? "bot" : "person"));
  return [avatar, element("b", {}, isBot ? texts.bot : counselorTitle(name))];
}

function sentAt({ created_at: moment }) {
  const isToday = new Date(moment).toDateString() === new Date().toDateString();
  const day = isToday ? {} : { day: "numeric", month: "short" };
  return element("time", { datetime: moment }, formatTime(moment, { ...day, hour: "2-digit", minute: "2-digit" }));
}

function content(message) {
  if (message.appointment) return appointmentCard(message);
  return message.reply ? replyContent(message) : writtenContent(message);
}

function writtenContent({ author, text, language, original, attachments }) {
  return [
    attachments.length > 0 && letters.parts.sentFiles(attachments),
    original && element("p", { class: "label" }, texts.machineTranslated),
    // A newcomer's message carries the language of its reply, not its own.
    text && paragraph(text, author === "newcomer" ? null : language),
    original && disclosure(texts.showOriginal, paragraph(original, "de")),
  ];
}

function replyContent({ reply, language }) {
  const isPressing = reply.priority === "high";
  const lines = reply.message ? reply.message.split("\n") : [];
  // With a letter, the first line only says how far its reading can be trusted.
  const early = isPressing ? lines.splice(reply.letter && lines.length > 1 ? 1 : 0) : [];
  const pages = reply.related.map((link) => element("li", {}, icon("page"), pageLink(link, link.language)));
  return [
    // Below a long quote, it would be missed that time is short.
    ownWords(early, reply, language),
    reply.letter && letters.parts.reading(reply.letter),
    quotations(reply, language),
    ownWords(lines, reply, language),
    reply.choices.length > 0 && choiceButtons(reply.choices, language),
    pages.length > 0 &&
      element("div", { class: "related" }, element("p", {}, texts.related), element("ul", {}, pages)),
  ];
}

function choiceButtons(choices, language) {
  const button = ({ label }) => {
    const click = () => {
      send(label);
      byId("scroller").focus();
    };
    return element("button", { click }, element("bdi", { dir: directionOf(label) }, label), icon("onward"));
  };
  return element("ul", { class: "choices", lang: language }, choices.map((choice) => element("li", {}, button(choice))));
}

/** The lines that state emergency numbers become buttons. */
function ownWords(said, { numbers }, language) {
  const isNumber = (line) => numbers.some(({ label }) => line.startsWith(`${label}:`));
  return runs(said, (a, b) => isNumber(a) === isNumber(b)).map((lines) =>
    isNumber(lines[0]) ? callButtons(numbers, language) : paragraph(lines.join("\n"), language),
  );
}

export function callButtons(numbers, language) {
  const button = ({ label, number }) =>
    element(
      "a",
      { href: `tel:${dialable(number)}` },
      icon("phone"),
      element("span", { dir: "auto" }, label),
      " ",
      element("b", { dir: "ltr" }, number),
    );
  const items = numbers.map((number) => element("li", {}, button(number)));
  return element("ul", { class: "numbers", lang: language }, items);
}

function rating(message) {
  const buttons = [true, false].map((helpful) => {
    const rate = action(async () => {
      await call("PUT", `/messages/${message.sequence}/rating`, { helpful });
      for (const other of buttons) other.setAttribute("aria-pressed", other === button);
      await refresh();
      if (!helpful) announce("sent");
    });
    const attributes = { class: helpful ? "up" : "down", "aria-pressed": message.helpful === helpful, click: rate };
    const button = element("button", attributes, icon("thumb"), helpful ? texts.helpful : texts.notHelpful);
    return button;
  });
  return element("div", { class: "rating" }, buttons);
}

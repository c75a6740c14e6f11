// What was read in a letter: its own sentences under what they are about, and the whole text folded away.

import { disclosure, element, icon, runs } from "./dom.js";
import { page, texts } from "./page.js";
import { directionOf, richText } from "./text.js";

const SIGN = "[?]";
// A word or figure with the sign behind it.
const UNSURE = /(\S*\[\?\])/;
const ICONS = { sender: "mail", subject: "page", deadline: "clock", appointment: "calendar", sum: "euro" };

const { words } = page.letters;

export function reading(letter) {
  const { marks, pages } = letter;
  const hasTranslation = (parts) => parts.some(({ translation }) => translation);
  const translated = hasTranslation([...marks, ...pages]) && ` · ${texts.machineTranslated}`;
  const asRead = (parts) => parts.map((part) => ({ ...part, translation: null }));
  const whole = element(
    "div",
    { class: "whole" },
    wholeText(pages, letter),
    hasTranslation(pages) && disclosure(texts.showOriginal, element("div", { class: "whole" }, wholeText(asRead(pages), letter))),
  );
  return element(
    "section",
    { class: "letter" },
    element("header", {}, element("h2", {}, words.fromLetter), element("p", { class: "label" }, words.machineRead, translated)),
    marks.length > 0 && [quotes(marks, letter), element("p", { class: "small" }, words.incomplete)],
    hasTranslation(marks) && disclosure(texts.showOriginal, quotes(asRead(marks), letter)),
    disclosure(words.wholeText, whole),
  );
}

/** Pairs of text and language for reading aloud. A voice would skip the sign. */
export function spoken(letter) {
  const own = document.documentElement.lang;
  const said = (mark) => {
    const { text, language } = shown(mark, letter);
    return [[kindsOf(mark), own], [text.replaceAll(SIGN, ` (${words.unsure})`), language], [text.includes(SIGN) && words.checkPaper, own]];
  };
  return [[`${words.fromLetter}. ${words.machineRead}`, own], ...letter.marks.flatMap(said)];
}

function shown({ text, translation }, letter) {
  return translation ? { text: translation, language: letter.translated_into } : { text, language: letter.language };
}

function kindsOf({ kinds }) {
  return kinds.map((kind) => words.kinds[kind]).join(" · ");
}

function quotes(marks, letter) {
  const group = (alike) => {
    const [{ kinds }] = alike;
    const heading = element("h3", {}, icon(ICONS[kinds[0]]), kindsOf(alike[0]));
    return element("div", { class: ["marked", ...kinds].join(" is-") }, heading, alike.map((mark) => quote(mark, letter)));
  };
  return element("div", { class: "marks" }, runs(marks, (a, b) => String(a.kinds) === String(b.kinds)).map(group));
}

/** To find an unsure date on the paper, one needs the paper's own words. */
function quote(mark, letter) {
  const isUnsure = mark.text.includes(SIGN);
  const original = isUnsure && mark.translation && passage("p", { text: mark.text, language: letter.language });
  return [
    passage("blockquote", shown(mark, letter)),
    isUnsure && element("div", { class: "doubt" }, element("p", {}, icon("alert"), words.checkPaper), original),
  ];
}

function wholeText(pages, letter) {
  return pages.map((each, index) => [
    pages.length > 1 && element("h3", {}, words.page.replace("{number}", index + 1)),
    each.text
      ? shown(each, letter).text.split("\n\n").map((text) => passage("p", { ...shown(each, letter), text }))
      : element("p", { class: "small" }, words.unreadable),
  ]);
}

function passage(tag, { text, language }) {
  const dir = directionOf(text);
  const pieces = text.split(UNSURE).map((piece, index) => (index % 2 ? unsure(piece, dir) : richText(piece, dir)));
  const node = element(tag, { dir, lang: language }, pieces);
  // A misread number would call a stranger, and a letter may be a fraud.
  for (const link of node.querySelectorAll("a")) link.replaceWith(element("bdi", { dir: "ltr" }, link.textContent));
  return node;
}

function unsure(piece, dir) {
  const word = piece.slice(0, -SIGN.length);
  return element(
    "mark",
    { dir },
    richText(word, dir),
    element("span", { "aria-hidden": true }, SIGN),
    element("span", { class: "unseen", lang: document.documentElement.lang }, ` (${words.unsure})`),
  );
}

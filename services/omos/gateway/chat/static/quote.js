// An answer's sentences as a quotation, in the shape they have on their page.

import { disclosure, element, icon, runs } from "./dom.js";
import { formatTime, texts } from "./page.js";
import { directionOf, linkedText, lostLink, richText, webLink } from "./text.js";

const OWN_NUMBER = /^\d{1,3}[.)] /;

export function quotations({ quotes, passages }, language) {
  return runs(quotes, (a, b) => a.path === b.path).map((ofPage) => {
    const passage = passages.find(({ path }) => path === ofPage[0].path);
    return quotation(ofPage, passage, language);
  });
}

export function pageLink({ title, url }, language) {
  return webLink(url, element("bdi", { lang: language }, title));
}

function quotation(quotes, passage, language) {
  const [{ original_language: original, updated }] = quotes;
  const isTranslated = quotes.some((quote) => quote.machine_translated);
  const originals = quotes.map((quote) => ({
    ...quote,
    text: quote.original,
    heading: quote.original_heading ?? quote.heading,
  }));
  const date = updated && formatTime(updated, { dateStyle: "long", timeZone: "UTC" });
  const source = element(
    "div",
    {},
    element("cite", {}, pageLink(quotes[0], original)),
    date && element("small", {}, texts.updated.replace("{date}", date)),
  );
  return element(
    "div",
    { class: "quotation" },
    element("p", { class: "label" }, texts.fromGuide, isTranslated && ` · ${texts.machineTranslated}`),
    sections(quotes, isTranslated ? language : original),
    element("div", { class: "source" }, icon("page"), source),
    isTranslated && disclosure(texts.showOriginal, sections(originals, original)),
    passage?.lines.length > quotes.length && disclosure(texts.showPassage, surroundings(passage, quotes)),
  );
}

function surroundings(passage, quotes) {
  const quoted = new Set(quotes.map((quote) => quote.line));
  const lines = passage.lines.map((line, index) => {
    const position = passage.first_line + index;
    return { ...line, line: position, isMarked: quoted.has(position) };
  });
  return excerpt(lines, quotes[0].original_language);
}

/** Each heading has a block of its own, since two may be for people who exclude each other. */
function sections(quotes, language) {
  const sharesHeading = (a, b) => a.heading === b.heading && a.original_heading === b.original_heading;
  return runs(quotes, sharesHeading).map((lines) => excerpt(lines, language));
}

/** Whatever was left out between two lines is shown as a gap. */
function excerpt(lines, language) {
  const dir = directionOf(lines.map((line) => line.text).join(" "));
  const pieces = runs(lines, (a, b) => a.line + 1 === b.line).map((piece, index) => [
    index > 0 && element("p", { class: "gap" }, "[…]"),
    runs(piece, sharesElement).map((group) => shaped(group, dir)),
  ]);
  const [{ heading }] = lines;
  const title = heading && element("h2", {}, richText(heading, dir));
  return element("blockquote", { dir, lang: language }, title, pieces);
}

function sharesElement(a, b) {
  return a.kind === b.kind && (a.block === b.block || a.kind === "list_item" || a.kind === "contact");
}

function shaped(lines, dir) {
  const inline = ({ text, links, isMarked }) => {
    const { nodes, lost } = linkedText(text, dir, links);
    const below = lost.map((link) => element("span", { class: "link" }, icon("link"), lostLink(link)));
    return [element(isMarked ? "mark" : "span", {}, nodes), " ", below];
  };
  const [{ kind }] = lines;
  if (kind === "list_item") {
    const items = runs(lines, (a, b) => a.block === b.block);
    const listed = (item) => element("li", { class: OWN_NUMBER.test(item[0].text) ? "numbered" : null }, item.map(inline));
    return element("ul", {}, items.map(listed));
  }
  if (kind === "contact") {
    return element("div", { class: "contact" }, lines.map((line) => element("div", {}, inline(line))));
  }
  return element("p", { class: kind }, lines.map(inline));
}

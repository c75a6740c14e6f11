"""Reads HTML as a visitor sees it: blocks of text, each made of the rows that `<br>` separates."""

import re
from dataclasses import dataclass, field, replace

from lxml import etree

from omos.domain import InputError
from omos.guide.blocks import BOLD_LEVEL, INVISIBLE, Block, Role, Row, Run
from omos.guide.numbering import item_numbers

MAX_PAGE_CHARACTERS = 2_000_000
MAX_HTML_DEPTH = 200

Element = etree._Element


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_HEADINGS = _names("h1 h2 h3 h4 h5 h6 summary caption legend dt")
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = _HEADINGS | _names(
    "address article aside blockquote body center dd details div dl fieldset figcaption figure "
    "footer form header hr li main menu ol p pre section table tbody td tfoot th thead tr ul"
)
# Struck-out text is on the page, but no longer true.
_NEVER_READ = _names(
    "audio button canvas del head iframe nav noscript object s script select strike style svg "
    "template textarea title video"
)
_HIDING_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|(?<![\w-])(?:font-size|opacity)\s*:\s*0(?![.\d])",
    re.IGNORECASE,
)
_BOLD_STYLE = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)", re.IGNORECASE)
# The parser would drop whatever follows these, and its input is already decoded.
_DOCUMENT_EDGES = re.compile(r"</(?:body|html)\s*>|<\?xml[^<>]*>", re.IGNORECASE)


def check_size(text: str) -> None:
    """Refuse an oversized page. Here and below, the caller puts the page's name in front."""
    if len(text) > MAX_PAGE_CHARACTERS:
        raise InputError(f"has more than {MAX_PAGE_CHARACTERS:,} characters; split it into pages")


def parse_html(html: str) -> Element:
    """The tree of a document or fragment, however sloppy."""
    check_size(html)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    data = _DOCUMENT_EDGES.sub("", INVISIBLE.sub("", html)).encode()
    root: Element | None = etree.fromstring(data, parser) if data.strip() else None
    if root is None:
        return etree.Element("html")
    # libxml2 stops reading at a depth of 256 without raising, so our limit lies below that.
    level = [root]
    for _ in range(MAX_HTML_DEPTH):
        level = [child for element in level for child in element]
    if level:
        raise InputError(f"is nested more than {MAX_HTML_DEPTH} levels deep; simplify its HTML")
    return root


def read_blocks(root: Element) -> list[Block]:
    """The blocks that hold text, in page order."""
    return _blocks(root, _Style())


@dataclass(frozen=True, slots=True)
class _Style:
    """What an element inherits from those around it."""

    role: Role = Role.PARAGRAPH
    bold: bool = False
    italic: bool = False
    hidden: bool = False
    preformatted: bool = False
    in_table_row: bool = False
    link: str = ""
    container: Element | None = None
    level: int = BOLD_LEVEL

    def inside(self, element: Element) -> "_Style":
        tag, css = element.tag, element.get("style", "")
        role = _role(element)
        return replace(
            self,
            role=role or self.role,
            container=element if role else self.container,
            level=_LEVELS.get(tag, self.level),
            bold=self.bold or tag in {"b", "strong"} or bool(_BOLD_STYLE.search(css)),
            italic=self.italic or tag in {"i", "em"},
            preformatted=self.preformatted or tag == "pre",
            in_table_row=self.in_table_row or _is_data_row(element),
            link=element.get("href", self.link),
        )


def _role(element: Element) -> Role | None:
    if element.tag in _HEADINGS:
        return Role.HEADING
    if element.tag == "address" or "contact-card" in element.get("class", "").split():
        return Role.CONTACT
    if _is_data_row(element):
        return Role.HEADING if element.find("td") is None else Role.ITEM
    return Role.ITEM if element.tag == "li" else None


def _is_hidden(element: Element) -> bool:
    return "hidden" in element.attrib or bool(_HIDING_STYLE.search(element.get("style", "")))


def _is_data_row(element: Element) -> bool:
    """Whether this is a table row that reads as one line, unlike one that lays out a page."""
    return element.tag == "tr" and all(
        sum(inner.tag in _BLOCKS for inner in cell.iterdescendants()) <= 1 for cell in element
    )


@dataclass(slots=True)
class _Collector:
    """Gathers running text into rows and blocks."""

    blocks: list[Block] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    runs: list[tuple[str, _Style]] = field(default_factory=list)
    icon: str = ""
    numbers: dict[Element, str] = field(default_factory=dict)
    # The number of a list item waits for its first text.
    number: str = ""
    # Kept until the block ends, so that a hidden word does not cut a sentence in two.
    hidden_blocks: list[Block] = field(default_factory=list)

    def visit(self, element: Element, outer: _Style) -> None:
        if element.tag in _NEVER_READ:
            return
        if not outer.hidden and _is_hidden(element):
            self.hidden_blocks += _blocks(element, replace(outer, hidden=True))
            self._add_text(" " if element.tag in _BLOCKS else "", outer)
            return
        style = outer.inside(element)
        self._open(element, outer)
        if element.tag == "ol":
            items = [item for item in element.iterchildren("li") if not _is_hidden(item)]
            self.numbers.update(zip(items, item_numbers(element, items), strict=True))
        if element.tag == "li":
            self.number = self.numbers.get(element, "")
        self._add_text(element.text, style)
        for child in element:
            self.visit(child, style)
            self._add_text(child.tail, style)
        if element.tag in _BLOCKS and outer.in_table_row:
            self._add_text(" ", style)
        elif element.tag in _BLOCKS:
            self.end_block(style)
        if element.tag == "li":
            self.number = ""

    def _open(self, element: Element, style: _Style) -> None:
        if style.in_table_row:
            self._add_text(" " if element.tag in _BLOCKS or element.tag == "br" else "", style)
        elif element.tag in _BLOCKS:
            self.end_block(style)
        elif element.tag == "br":
            self._end_row()
        elif element.tag == "img":
            self._add_picture(element.get("src", "").rpartition("/")[2].lower(), style)

    def _add_picture(self, name: str, style: _Style) -> None:
        before = "".join(text for text, _ in self.runs).strip()
        if self.icon and before:
            # A second icon in a row announces the next contact detail.
            self._end_row()
        if not any(text.strip() for text, _ in self.runs):
            self.icon = name
        self._add_text(" ", style)

    def _add_text(self, text: str | None, style: _Style) -> None:
        if not text:
            return
        if self.number and text.strip():
            self.runs.append((f"{self.number} ", replace(style, link="")))
            self.number = ""
        first, *others = text.split("\n") if style.preformatted else [text]
        self.runs.append((first, style))
        for other in others:
            self._end_row()
            self.runs.append((other, style))

    def _end_row(self) -> None:
        styles = [style for text, style in self.runs if any(map(str.isalnum, text))]
        row = Row(
            tuple(Run(text, style.link) for text, style in self.runs),
            bold=bool(styles) and all(style.bold for style in styles),
            italic=bool(styles) and all(style.italic for style in styles),
            icon=self.icon,
        )
        if row.text:
            self.rows.append(row)
        self.runs, self.icon = [], ""

    def end_block(self, style: _Style) -> None:
        self._end_row()
        if self.rows:
            self.blocks.append(
                Block(style.role, tuple(self.rows), style.hidden, style.container, style.level)
            )
        self.blocks += self.hidden_blocks
        self.rows, self.hidden_blocks = [], []


def _blocks(element: Element, style: _Style) -> list[Block]:
    collector = _Collector()
    collector.visit(element, style)
    collector.end_block(style)
    return collector.blocks

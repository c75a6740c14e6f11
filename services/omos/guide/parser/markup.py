"""Reads HTML as a visitor sees it: blocks of text, each made of the rows that `<br>` separates."""

import re
from dataclasses import dataclass, field, replace
from itertools import count

from omos.guide.parser.blocks import BOLD_LEVEL, BOX_LEVEL, Block, BlockRole, Row, Script, TextRun
from omos.guide.parser.bullets import drawn, has_padded_bullet, with_bullet
from omos.guide.parser.footnotes import with_footnotes
from omos.guide.parser.grid import grid_of
from omos.guide.parser.list_numbers import item_numbers
from omos.guide.parser.styles import (
    Element,
    is_hidden,
    is_lifted,
    is_struck_out,
    looks_like_a_mark,
    stands_apart,
    style_of,
)
from omos.guide.parser.tables import may_hold_data, table_blocks


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_LEVELS = {f"h{level}": level for level in range(1, 7)}
# A box's title says nothing about what follows the box.
_BOX_TITLES = {"details": "summary", "table": "caption", "fieldset": "legend", "dl": "dt"}
_HEADINGS = frozenset({*_LEVELS, *_BOX_TITLES.values()})
_LISTS = _names("ul ol menu")
_BLOCKS = (_HEADINGS | _LISTS) | _names(
    "address article aside blockquote body center dd details dialog div dl fieldset figcaption "
    "figure footer form header hgroup hr li main p pre section table tbody td tfoot th thead tr"
)
_NEVER_READ = _names(
    "audio canvas datalist head iframe nav noscript object rp rt script select style svg "
    "template textarea title video xml"
)
# Not read, but they take room between the words around them.
_WIDGETS = _names("audio button canvas embed iframe input object select svg textarea video")
_SCRIPTS = {"sup": Script.RAISED, "super": Script.RAISED, "sub": Script.LOWERED}
_MARK_LENGTH = 3
_BOLD_WEIGHT = re.compile(r"bold|[6-9]00")
_WORD_LIST_LEVEL = re.compile(r"\blevel(\d)")
_GAP = "\N{EM SPACE}"
_COLUMN_GAP = re.compile(r"(?<=\d)(?:\t| {2})[ \t]*(?=\d)")
# A time or a sum with its cents is seen to be complete.
_BETWEEN_NUMBERS = re.compile(r"(?<=\d)(?<![.,:]\d\d)\s+(?=\d)")
# A browser shrinks plain spaces and the indents of the source to one space, but not these.
_WIDE = re.compile(r"[\u2002\u2003]|\s\xa0|\xa0\s|^ *\t[ \t]*$")


def read_blocks(root: Element) -> list[Block]:
    """The blocks that hold text, in page order."""
    return with_footnotes(_blocks(root, _Style()))


@dataclass(frozen=True, slots=True)
class _Style:
    """What an element inherits from those around it."""

    role: BlockRole = BlockRole.PARAGRAPH
    bold: bool = False
    italic: bool = False
    hidden: bool = False
    preformatted: bool = False
    script: Script | None = None
    font: str = ""
    link: str = ""
    container: Element | None = None
    level: int = BOLD_LEVEL
    # The rank of the title of the box around it.
    box_level: int = 0
    depth: int = 0

    def inside(self, element: Element) -> "_Style":
        tag, css = element.tag, style_of(element)
        if tag in {"span", "br", "img", "u"} and not css and "class" not in element.attrib:
            return self
        word_level = _WORD_LIST_LEVEL.search(css.get("mso-list", ""))
        role = _role(element) or (BlockRole.ITEM if word_level else None)
        weight = css.get("font-weight", "bold" if tag in {"b", "strong"} else "")
        box_level = self.box_level + BOX_LEVEL * _is_box(element)
        return replace(
            self,
            role=role or self.role,
            container=element if role else self.container,
            level=self._level(element, box_level),
            box_level=box_level,
            depth=int(word_level[1])
            if word_level and tag != "li"
            else self.depth + (tag in _LISTS),
            bold=bool(_BOLD_WEIGHT.match(weight)) if weight else self.bold,
            italic=self.italic or tag in {"i", "em"},
            preformatted=self.preformatted or tag == "pre",
            script=None if tag in _BLOCKS else _script(element) or self.script,
            font=css.get("font-family") or element.get("face", self.font).lower(),
            link=element.get("href", self.link),
        )

    def _level(self, element: Element, box_level: int) -> int:
        if self.role is BlockRole.HEADING:
            return self.level
        if box_level and element.tag in _BOX_TITLES.values():
            return box_level
        return box_level + _LEVELS.get(element.tag, BOLD_LEVEL)


def _role(element: Element) -> BlockRole | None:
    if element.tag in _HEADINGS:
        return BlockRole.HEADING
    if element.tag == "address" or "contact-card" in element.get("class", "").split():
        return BlockRole.CONTACT
    return BlockRole.ITEM if element.tag == "li" else None


def _script(element: Element) -> Script | None:
    if is_lifted(element) and _is_short(element):
        return Script.RAISED
    return _SCRIPTS.get(element.tag) or _SCRIPTS.get(style_of(element).get("vertical-align", ""))


def _is_short(element: Element) -> bool:
    """Editors also nudge whole words into place, so only what is as short as a mark counts."""
    return len("".join(map(str, element.itertext())).strip()) <= _MARK_LENGTH


def _is_box(element: Element) -> bool:
    title = _BOX_TITLES.get(element.tag)
    return title is not None and element.find(f".//{title}") is not None


def _is_block(element: Element) -> bool:
    is_set_so = style_of(element).get("display") in {"block", "list-item", "flex", "grid"}
    return element.tag in _BLOCKS or (is_set_so and element.tag != "img")


def _is_control(element: Element) -> bool:
    """A button, unless it is a link's label or the title of an accordion's panel."""
    return element.tag == "button" and not (
        "aria-expanded" in element.attrib
        or any(outer.tag in _HEADINGS or outer.get("href") for outer in element.iterancestors())
    )


@dataclass(slots=True)
class _Collector:
    """Gathers running text into rows and blocks."""

    blocks: list[Block] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    runs: list[tuple[str, _Style]] = field(default_factory=list)
    has_text: bool = False
    icon: str = ""
    anchors: list[str] = field(default_factory=list)
    numbers: dict[Element, str] = field(default_factory=dict)
    # The number of a list item waits for its first text, and the end of a box for the next block.
    number: str = ""
    closes: int = 0
    # Kept until the block ends, so that a hidden word does not cut a sentence in two.
    hidden_blocks: list[Block] = field(default_factory=list)

    def visit(self, element: Element, outer: _Style) -> None:
        if element.tag in _WIDGETS:
            self._add_text(" ", outer)
        if element.tag in _NEVER_READ or _is_control(element):
            return
        if is_struck_out(element):
            # It is on the page, but no longer true.
            self._leave_gap(element, outer)
        elif is_hidden(element) and not outer.hidden:
            self.hidden_blocks += _blocks(element, replace(outer, hidden=True))
            self._add_text(" " if element.tag in _BLOCKS else "", outer)
        else:
            self._read(element, outer)

    def _leave_gap(self, element: Element, style: _Style) -> None:
        """Only letters struck out within a word leave none."""
        if any(inner.tag in _BLOCKS or inner.tag == "br" for inner in element.iter()):
            self._end_row()
        elif not "".join(map(str, element.itertext())).isalpha():
            self._add_text(" " if (element.tail or " ")[0] not in ".,;:!?)" else "", style)

    def _read(self, element: Element, outer: _Style) -> None:
        style, is_block = outer.inside(element), _is_block(element)
        gap = _GAP * stands_apart(element)
        if is_block:
            self.end_block(outer)
        elif looks_like_a_mark(element) and _is_short(element) and self._ends_in_digit():
            style = replace(style, script=style.script or Script.RAISED)
        self._add_text(gap, outer)
        self._open(element, outer, style)
        if element.tag == "table" and may_hold_data(element):
            self._read_table(element, style)
        else:
            # A browser draws the marks of a `q`.
            self._add_text('"' * (element.tag == "q") + (element.text or ""), style)
            for child in element:
                self.visit(child, style)
                self._add_text(child.tail, style)
            self._add_text('"' * (element.tag == "q"), style)
        self._add_text(gap, outer)
        if is_block:
            self.end_block(style)
        if element.tag == "li":
            self.number = ""
        if style.box_level > outer.box_level:
            self.closes = style.box_level

    def _ends_in_digit(self) -> bool:
        return bool(self.runs) and self.runs[-1][0][-1:].isdigit()

    def _open(self, element: Element, outer: _Style, style: _Style) -> None:
        if anchor := element.get("id") or element.get("name"):
            self.anchors.append(anchor)
        if element.tag == "br":
            self._end_row()
        elif element.tag == "img":
            self._add_picture(element.get("src", "").rpartition("/")[2].lower(), outer)
        elif element.tag == "ol":
            items = [item for item in element.iterchildren("li") if not is_hidden(item)]
            self.numbers.update(zip(items, item_numbers(element, items), strict=True))
        elif element.tag == "li":
            self.number = " ".join(filter(None, (self.number, self.numbers.get(element))))
        elif element.tag == "sup" and self.runs and self.runs[-1][1].script is Script.RAISED:
            # Two marks in a row are not one number.
            self._add_text(" ", style)

    def _read_table(self, table: Element, style: _Style) -> None:
        for caption in table.iterchildren("caption"):
            self.visit(caption, style)
        for block in table_blocks(grid_of(table, lambda cell: self._read_cell(cell, style))):
            self._add_block(replace(block, hidden=style.hidden))

    def _read_cell(self, cell: Element, style: _Style) -> list[Block]:
        blocks = _blocks(cell, style.inside(next(cell.iterancestors())))
        if style.hidden:
            return blocks
        self.hidden_blocks += [block for block in blocks if block.hidden]
        return [block for block in blocks if not block.hidden]

    def _add_picture(self, name: str, style: _Style) -> None:
        if self.icon and self.has_text:
            # A second icon in a row announces the next contact detail.
            self._end_row()
        if not self.has_text:
            self.icon = name
        self._add_text(" ", style)

    def _add_text(self, text: str | None, style: _Style) -> None:
        if not text:
            return
        parts = _COLUMN_GAP.sub(" | ", text).split("\n") if style.preformatted else [text]
        for index, part in enumerate(parts):
            if index:
                self._end_row()
            if self.number and part.strip():
                self.runs.append((f"{self.number} ", replace(style, link="", script=None)))
                self.number = ""
            self.runs.append((drawn(part, style.font, opens_row=not self.has_text), style))
            self.has_text = self.has_text or bool(part.strip())

    def _end_row(self) -> None:
        if self.has_text:
            styles = [style for text, style in self.runs if any(map(str.isalnum, text))]
            row = Row(
                _with_bars([TextRun(text, style.link, style.script) for text, style in self.runs]),
                bold=bool(styles) and all(style.bold for style in styles),
                italic=bool(styles) and all(style.italic for style in styles),
                icon=self.icon,
                anchors=tuple(self.anchors),
            )
            if row.text:
                is_item = has_padded_bullet("".join(text for text, _ in self.runs))
                self.rows.append(with_bullet(row) if is_item else row)
            self.anchors = []
        self.runs, self.icon, self.has_text = [], "", False

    def end_block(self, style: _Style) -> None:
        self._end_row()
        if self.rows:
            self._add_block(
                Block(
                    style.role,
                    tuple(self.rows),
                    hidden=style.hidden,
                    container=style.container,
                    level=style.level,
                    depth=style.depth,
                )
            )
        self.blocks += self.hidden_blocks
        self.rows, self.hidden_blocks = [], []

    def _add_block(self, block: Block) -> None:
        self.blocks.append(replace(block, closes=self.closes) if self.closes else block)
        self.closes = 0


def _with_bars(runs: list[TextRun]) -> tuple[TextRun, ...]:
    """A bar for each wide gap between two numbers, or the columns 1 and 450 would read "1 450"."""
    gaps = _BETWEEN_NUMBERS.finditer("".join(run.text for run in runs))
    places = {gap.start() for gap in gaps if _WIDE.search(gap[0])}
    if not places:
        return tuple(runs)
    positions = count()
    return tuple(
        replace(run, text="".join(" | " if next(positions) in places else c for c in run.text))
        for run in runs
    )


def _blocks(element: Element, style: _Style) -> list[Block]:
    collector = _Collector()
    collector.visit(element, style)
    collector.end_block(style)
    return collector.blocks

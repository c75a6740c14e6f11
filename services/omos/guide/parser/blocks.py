"""A page on its way from markup to lines: blocks, made of rows, made of runs of text."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

# Ranks below h1 to h6.
BOLD_LEVEL = 7
INFERRED_LEVEL = 8
# The title of a box, such as `details`, has this rank, and the ranks within it count on from there.
BOX_LEVEL = 10

# Soft hyphens, zero-width spaces, direction marks, controls. U+200C and U+200D are spelling.
# A terminal's colour codes go whole, or their digits would stay.
INVISIBLE = re.compile(
    r"\x1b\[[\d;]{0,20}m|"
    "[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069"
    "\ufeff\ud800-\udfff]"
)
_SPACES = re.compile(r"\s+")


def clean(text: str) -> str:
    """Text with composed letters, single spaces and nothing invisible."""
    return _composed(text).strip()


def _composed(text: str) -> str:
    return _SPACES.sub(" ", unicodedata.normalize("NFC", INVISIBLE.sub("", text)))


class BlockRole(Enum):
    PARAGRAPH = auto()
    HEADING = auto()
    ITEM = auto()
    CONTACT = auto()
    TABLE_ROW = auto()
    NOTE = auto()


class Script(Enum):
    RAISED = auto()
    LOWERED = auto()


@dataclass(frozen=True, slots=True)
class TextRun:
    text: str
    # The link's target as it is written in the page.
    href: str = ""
    script: Script | None = None


@dataclass(frozen=True, slots=True)
class Row:
    """What stands between two line breaks. Its runs add up to clean text."""

    runs: tuple[TextRun, ...]
    bold: bool = False
    italic: bool = False
    # The file name of the picture in front of the text.
    icon: str = ""
    # The ids by which links within the page can point here.
    anchors: tuple[str, ...] = ()
    text: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "runs", _tidied(self.runs))
        object.__setattr__(self, "text", "".join(run.text for run in self.runs))

    @property
    def hrefs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(run.href for run in self.runs if run.href and run.text.strip()))

    def part(self, start: int, end: int | None = None) -> "Row":
        return self.parts([(start, len(self.text) if end is None else end)])[0]

    def parts(self, spans: Iterable[tuple[int, int]]) -> list["Row"]:
        """The rows for these stretches of the text, which ascend."""
        parts, index, offset = [], 0, 0
        for start, end in spans:
            if (start, end) == (0, len(self.text)):
                return [self]
            runs = []
            while index < len(self.runs) and offset < end:
                run = self.runs[index]
                runs.append(replace(run, text=run.text[max(start - offset, 0) : end - offset]))
                if offset + len(run.text) > end:
                    break
                index, offset = index + 1, offset + len(run.text)
            parts.append(replace(self, runs=tuple(runs)))
        return parts


def joined(rows: Sequence[Row], separator: str = " ") -> Row:
    """One row that looks like the first."""
    runs = [run for row in rows for run in (TextRun(separator), *row.runs)]
    return replace(rows[0], runs=tuple(runs[1:])) if len(rows) > 1 else rows[0]


def _tidied(runs: Iterable[TextRun]) -> tuple[TextRun, ...]:
    groups: list[tuple[TextRun, list[str]]] = []
    for run in runs:
        text = run.text
        # Markup can part a letter from its accent.
        while groups and text and unicodedata.combining(text[0]):
            groups[-1][1].append(text[0])
            text = text[1:]
        if groups and (groups[-1][0].href, groups[-1][0].script) == (run.href, run.script):
            groups[-1][1].append(text)
        elif text:
            groups.append((run, [text]))
    tidy: list[TextRun] = []
    for run, texts in groups:
        text = _composed("".join(texts))
        if text := text if tidy and not tidy[-1].text.endswith(" ") else text.lstrip():
            tidy.append(replace(run, text=text))
    if tidy and (last := tidy.pop()).text.strip():
        tidy.append(replace(last, text=last.text.rstrip()))
    return tuple(tidy)


@dataclass(frozen=True, slots=True)
class Block:
    role: BlockRole
    rows: tuple[Row, ...]
    hidden: bool = False
    # Shared by the blocks of one list item, table row or contact card.
    container: object = None
    # A heading's rank.
    level: int = BOLD_LEVEL
    # See `Line.closes`.
    closes: int = 0
    # How many lists it stands in.
    depth: int = 0
    # A footnote's label.
    label: str = ""

    @property
    def text(self) -> str:
        return " ".join(row.text for row in self.rows)

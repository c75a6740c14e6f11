"""Finds a page's footnotes and the marks that point to them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from omos.domain import Line
from omos.guide.parser.blocks import Block, BlockRole, Row, TextRun
from omos.guide.parser.superscripts import labels_of, marks_in, on_the_baseline, with_raised_runs

# Not the star in "Bürger*innen" or "LGBTIQ*", nor the one in "3 * 4".
_TYPED_MARK = re.compile(
    r"(?<=.)\[(\d{1,3}|[a-z])\]"
    r"|(?<=[^\s*])(?<![A-Z]{2}[QITA])(?<![Tt]rans)(?<![Ii]nter)"
    r"(?: (?!\* \d))?(\*{1,3}|[†‡])(?![\w*-])"
)
_TYPED_NOTE = re.compile(
    r"(?:(?:Fußnote|Anmerkung|Anm\.|Footnote|Note) (\d{1,3})[:)]"
    r"|\[(\d{1,3}|[a-z])\]:?|\(?(\*{1,3}|[†‡])(?!\*)\)?) ?(?=\S)"
)
# These also begin the items of ordinary lists.
_NUMBERED = re.compile(r"\(?(\d{1,3}|[a-z](?=\)))(?:[.):]? (?=\D)|\) ?)")
_WAY_BACK = re.compile("[↩↑^⤴\ufe0e\ufe0f ]+")
# A page may close with a date or a contact below its footnotes.
_ROWS_BELOW_NOTES = 3


def with_footnotes(blocks: Sequence[Block]) -> list[Block]:
    """Each footnote becomes a block that begins with its label, and all text is on the baseline."""
    blocks = [
        replace(block, rows=tuple(part for row in block.rows for part in _one_note_a_row(row)))
        for block in blocks
    ]
    rows = [row for block in blocks if not block.hidden for row in block.rows]
    notes = _notes(rows)
    labels = {label for label, _ in notes.values()}
    result: list[Block] = []
    for block in blocks:
        starts = [i for i, row in enumerate(block.rows) if i == 0 or id(row) in notes]
        for start, stop in pairwise([*starts, len(block.rows)]):
            first, *others = block.rows[start:stop]
            label, text = notes.get(id(first), ("", first))
            plain = [on_the_baseline(row, labels) for row in (text, *others)]
            if label:
                shown = TextRun(f"[{label}] " if label.isalnum() else f"{label} ")
                plain[0] = replace(plain[0], runs=(shown, *plain[0].runs))
                result.append(Block(BlockRole.NOTE, tuple(plain), closes=block.closes, label=label))
            else:
                result.append(replace(block, rows=tuple(plain)))
    return result


def linked_to_footnotes(lines: Sequence[Line], notes: Mapping[range, str]) -> list[Line]:
    """`notes` gives each footnote's lines and label. Of repeated labels the next counts."""
    by_label: dict[str, list[range]] = {}
    for note, label in notes.items():
        by_label.setdefault(label, []).append(note)
    linked = list(lines)
    for position, line in enumerate(lines if notes else ()):
        found = (
            next((note for note in by_label[label] if note.stop > position), by_label[label][-1])
            for label in _typed_labels(line.text)
            if label in by_label
        )
        if targets := {index for note in found if position not in note for index in note}:
            linked[position] = replace(line, footnotes=tuple(sorted(targets)))
    return linked


def _typed_labels(text: str) -> list[str]:
    return [bracketed or sign for bracketed, sign in _TYPED_MARK.findall(text)]


def _one_note_a_row(row: Row) -> Iterator[Row]:
    """Several footnotes can share a paragraph."""
    row = with_raised_runs(row)
    starts = [0]
    if row.runs and labels_of(row.runs[0]):
        starts += [i for i, _ in marks_in(row) if i and row.runs[i - 1].text.endswith(" ")]
    if len(starts) == 1:
        yield row
        return
    for start, stop in pairwise([*starts, len(row.runs)]):
        yield replace(row, runs=row.runs[start:stop])


def _notes(rows: Sequence[Row]) -> dict[int, tuple[str, Row]]:
    """The label and the rest of each row that begins a footnote, by the row's identity."""
    notes: dict[int, tuple[str, Row]] = {}
    marked: set[str] = set()
    targets: dict[str, str] = {}
    numbered: dict[str, tuple[int, Row]] = {}
    for index, row in enumerate(rows):
        label, rest = _leading_label(row)
        number = _NUMBERED.match(row.text)
        if anchor := next((name for name in row.anchors if name in targets), None):
            notes[id(row)] = (
                targets.pop(anchor),
                row.part(number.end()) if number and not label else rest,
            )
        elif label in marked and not _is_among_bullets(rows, index):
            notes[id(row)] = label, rest
        elif number and number[1] in marked:
            is_near_end = len(rows) - index <= len(marked) + _ROWS_BELOW_NOTES
            if is_near_end or ")" in number[0]:
                numbered[number[1]] = id(row), row.part(number.end())
        marked.update(_typed_labels(row.text))
        for position, labels in marks_in(row):
            if position:
                marked.update(labels)
                if row.runs[position].href.startswith("#"):
                    targets[row.runs[position].href[1:]] = labels[0]
    found = {label for label, _ in notes.values()}
    notes |= {key: (label, rest) for label, (key, rest) in numbered.items() if label not in found}
    return {key: (label, _without_way_back(rest)) for key, (label, rest) in notes.items()}


def _leading_label(row: Row) -> tuple[str, Row]:
    position, labels = next(marks_in(row), (-1, []))
    if position == 0 and len(labels) == 1:
        rest = replace(row, runs=row.runs[1:])
        return labels[0], rest.part(rest.text.startswith((")", ":")))
    typed = _TYPED_NOTE.match(row.text)
    return (typed[1] or typed[2] or typed[3], row.part(typed.end())) if typed else ("", row)


def _is_among_bullets(rows: Sequence[Row], index: int) -> bool:
    near = rows[max(index - 1, 0) : index + 2]
    return rows[index].text.startswith("* ") and sum(r.text.startswith("* ") for r in near) > 1


def _without_way_back(row: Row) -> Row:
    runs = (run for run in row.runs if not (run.href and _WAY_BACK.fullmatch(run.text)))
    return replace(row, runs=tuple(runs))

"""Writes raised and lowered text as plain text, so that it never runs into a number."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from omos.guide.parser.blocks import Row, Script, TextRun

_DIGITS, _RAISED, _LOWERED = "0123456789-+()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺⁽⁾", "₀₁₂₃₄₅₆₇₈₉₋₊₍₎"
_RAISE, _LOWER = str.maketrans(_DIGITS, _RAISED), str.maketrans(_DIGITS, _LOWERED)
_UNRAISE = str.maketrans(_RAISED, _DIGITS)
_TYPED = re.compile("(⁽?[⁰¹²³⁴⁵⁶⁷⁸⁹]+⁾?)")
_LABELS = re.compile(r"(?:[\[(]?(?:\d{1,3}|[a-z]|\*{1,3}|[†‡])(?![\d*a-z])[\]).]?[,; ]{0,3})+")
_LABEL = re.compile(r"\d+|[a-z]|\*+|[†‡]")
_LENGTH_UNIT = re.compile(r"(?<![^\W\d])(?:[kdcmq]?m|[кс]?м|ft)$")
_TEN = re.compile(r"[·×x*] ?10$")
_HOUR = re.compile(r"(?<![\d.,])(?:[01]?\d|2[0-4])$")
_SLASHES = ("/", "⁄")


def labels_of(run: TextRun) -> list[str]:
    """The footnotes that this run would point to if it were a mark."""
    is_set_apart = run.script is Script.RAISED or run.href.startswith("#")
    text = run.text.strip()
    return _LABEL.findall(text) if is_set_apart and _LABELS.fullmatch(text) else []


def with_raised_runs(row: Row) -> Row:
    """Digits that were typed as superscripts count like those that markup raises."""
    if not _TYPED.search(row.text):
        return row
    runs = (
        TextRun(part.translate(_UNRAISE), run.href, Script.RAISED)
        if index % 2
        else replace(run, text=part)
        for run in row.runs
        for index, part in enumerate(_TYPED.split(run.text))
    )
    return replace(row, runs=tuple(runs))


def marks_in(row: Row) -> Iterator[tuple[int, list[str]]]:
    """The runs that may be footnote marks, by position, with their labels."""
    for index, run in enumerate(row.runs):
        if labels := labels_of(run):
            before, after = _around(row, index)
            is_power = run.text.strip() in {"2", "3"} and _LENGTH_UNIT.search(before.rstrip())
            if (
                not is_power
                and not _is_numerator(row, index)
                and not _is_minutes(run, before, after)
            ):
                yield index, labels


def on_the_baseline(row: Row, notes: Collection[str]) -> Row:
    """`notes` holds the labels of the page's footnotes. A mark is written as " [1]"."""
    if not any(run.script or run.href.startswith("#") for run in row.runs):
        return row
    marks = dict(marks_in(row))
    runs = []
    for index, run in enumerate(row.runs):
        before, after = _around(row, index)
        labels = marks.get(index, [])
        is_lost_mark = (
            run.script is Script.RAISED
            and any(map(str.isdigit, labels))
            and (len(labels) > 1 or (before[-1:].isdigit() and not _TEN.search(before)))
        )
        if is_lost_mark or any(label in notes for label in labels):
            text = "".join(f" [{label}]" if label.isalnum() else label for label in labels)
            space = " " if run.text.endswith(" ") or after[:1].isalnum() else ""
            runs.append(TextRun(text + space, "" if run.href.startswith("#") else run.href))
        elif _is_numerator(row, index):
            runs.append(TextRun(f" {run.text}" if before[-1:].isdigit() else run.text, run.href))
        else:
            runs.append(TextRun(_plain(run, before, after), run.href))
    return replace(row, runs=tuple(runs))


def _around(row: Row, index: int) -> tuple[str, str]:
    before = row.runs[index - 1].text if index else ""
    return before, "".join(run.text for run in row.runs[index + 1 : index + 3])


def _is_numerator(row: Row, index: int) -> bool:
    run, after = row.runs[index], _around(row, index)[1]
    is_number = run.script is Script.RAISED and run.text.strip().isdigit()
    return is_number and after.startswith(_SLASHES) and after[1:2] in set(_DIGITS[:10] + _LOWERED)


def _is_minutes(run: TextRun, before: str, after: str) -> bool:
    """As in "8³⁰ Uhr" or "4⁵⁰ €"."""
    if not re.fullmatch(r"\d\d", run.text.strip()) or not before[-1:].isdigit():
        return False
    is_time = _HOUR.search(before) and re.match(r" ?(?:Uhr|[-–]|bis)", after)
    return bool(is_time) or run.text.strip() in {"00", "30", "45", "50", "90", "95", "99"}


def _plain(run: TextRun, before: str, after: str) -> str:
    text = run.text
    is_number = bool(text.strip()) and set(text.strip()) <= set(_DIGITS)
    if run.script is Script.RAISED and is_number:
        return text.translate(_RAISE)
    touches_before = before[-1:].isdigit() and text[:1].isdigit()
    touches_after = text[-1:].isdigit() and after[:1].isdigit()
    if run.script and is_number and (touches_before or touches_after):
        return text.translate(_LOWER)
    if run.script:
        is_words = " " in text.strip()
        return " " * (touches_before or is_words) + text + " " * touches_after
    return text

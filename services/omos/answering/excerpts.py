"""Completes the reader's lines to an excerpt that can be understood without its page."""

import re
from collections.abc import Collection, Iterable, Sequence, Set
from dataclasses import replace
from itertools import takewhile

from omos.answering.ports import Excerpt
from omos.domain import Line, LineKind
from omos.guide.readable import states_something

_LISTED = (LineKind.LIST_ITEM, LineKind.CONTACT)
# An introduction brings at most this many lines along; the page has the rest.
_MOST_INTRODUCED = 12
_SHORT_LIST = 7
# So that a table of thousands of rows costs no more than a long list.
_REACH = 60
_MOST_LEANED_ON = 3
# German and English only. In other languages the reader's own choice stands.
_QUALIFIES = re.compile(
    r"(?:Aber|Allerdings|Jedoch|Ausnahme\w*|Ausgenommen|Voraussetzung\w*|Bedingung|Achtung"
    r"|(?:Das|Dies) (?:gilt|geht)|Nur wenn|Außer|But|However|Exception\w*|Except|Unless|Only if"
    r"|Provided|The (?:condition|prerequisite|requirement)|(?:This|That) (?:\w+ ){0,2}appl)"
    r"(?![a-zäöü]{4})"
)
_OPENS_A_CASE = re.compile(
    r"(?:für|bei|wenn|falls|ab|unter|über|zwischen|for|if|under|over|between)\b", re.IGNORECASE
)
_REFERS_BACK = re.compile(
    r"(?:Dann|Dort|Dafür|Dazu|Deshalb|Sonst|Ansonsten|In diese[mn] F[aä]ll\w*|Das (?:heißt|gilt)"
    r"|Das bedeutet|Zum Beispiel|Oder|Aber|Then|In (?:this|that) case|Otherwise|This means|Or|But"
    r"|If so|For example|However)\b"
)
# Early in a sentence, these point to the one before it in the same paragraph.
_LEANS_BACK = re.compile(
    r"(?:Das|Dies|This|That) (?:ist|sind|nennt|wird|kann|muss|geht|is|can|will)\b"
    r"|(?:\S+ ){0,8}?(?i:da(?:zu|für|bei|von|durch)|dort|dann|aber|jedoch|außerdem|diese[mnrs]?"
    r"|these|however)\b"
)


def by_page(excerpts: Iterable[Excerpt]) -> list[Excerpt]:
    """Two answers from one page become one, in page order."""
    merged: dict[str, Excerpt] = {}
    for excerpt in excerpts:
        earlier = merged.get(excerpt.page.path, excerpt)
        lines = tuple(sorted({*earlier.lines, *excerpt.lines}))
        merged[excerpt.page.path] = replace(excerpt, lines=lines)
    return list(merged.values())


def completed(
    lines: Sequence[Line], selected: Collection[int], barred: Set[int] = frozenset()
) -> tuple[int, ...]:
    """Indices in page order; empty if the selection leads to no statement at all.

    A barred line comes along only as the condition or footnote of one that is not.
    """
    chosen = set(selected)
    if not any(states_something(lines[index]) for index in chosen):
        chosen |= {below for index in selected for below in _introduced(lines, index)}
    for index in sorted(chosen):
        chosen |= _needed_by(lines, index, chosen)
    chosen -= barred
    chosen |= {needed for index in chosen for needed in _conditions(lines, index)}
    # A heading or a question with nothing of its own below it only dangles.
    for index in sorted(chosen, reverse=True):
        if not states_something(lines[index]) and chosen.isdisjoint(_led_to(lines, index)):
            chosen.remove(index)
    return tuple(sorted(chosen))


def _needed_by(lines: Sequence[Line], index: int, chosen: set[int]) -> set[int]:
    line = lines[index]
    needed = set()
    if line.text.endswith(":") and chosen.isdisjoint(_led_to(lines, index)):
        needed |= _introduced(lines, index)
    if line.kind in _LISTED:
        needed |= _list_context(lines, index, chosen)
    else:
        earlier = range(index - 1, max(-1, index - 1 - _MOST_LEANED_ON), -1)
        needed.update(takewhile(lambda i: _follows_from(lines[i + 1], lines[i]), earlier))
    return needed | set(line.parents)


def _follows_from(line: Line, before: Line) -> bool:
    leans = line.block == before.block and _LEANS_BACK.match(line.text)
    return bool(leans or _REFERS_BACK.match(line.text)) or before.text.endswith(":")


def _conditions(lines: Sequence[Line], index: int) -> set[int]:
    own = {index, index + 1} if is_qualified(lines, index) else {index}
    return own.union(*(lines[each].footnotes for each in own))


def is_qualified(lines: Sequence[Line], index: int) -> bool:
    """Whether the next sentence is the line's condition or exception."""
    return any(
        following.block == lines[index].block and _QUALIFIES.match(following.text)
        for following in lines[index + 1 : index + 2]
    )


def _list_context(lines: Sequence[Line], index: int, chosen: set[int]) -> set[int]:
    """The rest of the item, the line that introduces its list, and often the whole list."""
    run = _run(lines, index)
    # Two of five required documents would read like all of them.
    is_short_list = lines[index].kind is LineKind.LIST_ITEM and len(run) <= _SHORT_LIST
    is_whole = is_short_list or 2 * len(chosen.intersection(run)) >= len(run)
    # But in a list of cases, each item is for someone else.
    starts = (i for i in run if i == run.start or lines[i].block != lines[i - 1].block)
    is_whole &= sum(bool(_OPENS_A_CASE.match(lines[i].text)) for i in starts) < 2
    needed = {i for i in run if is_whole or lines[i].block == lines[index].block}
    if run.start:
        above = lines[run.start - 1]
        if above.kind is LineKind.HEADING or not above.text.endswith((".", "!")):
            needed.add(run.start - 1)
    return needed


def _introduced(lines: Sequence[Line], index: int) -> set[int]:
    return set(_led_to(lines, index)[:_MOST_INTRODUCED])


def _led_to(lines: Sequence[Line], index: int) -> range:
    """The list or paragraph that a heading, question or introduction leads to."""
    near = range(index + 1, min(len(lines), index + _REACH))
    below = next((i for i in near if states_something(lines[i])), None)
    return range(0) if below is None else range(index + 1, _run(lines, below).stop)


def _run(lines: Sequence[Line], index: int) -> range:
    """The list, contact block or paragraph that holds the line."""
    line = lines[index]

    def belongs(other: Line) -> bool:
        return other.kind is line.kind and (line.kind in _LISTED or other.block == line.block)

    start, stop = index, index + 1
    while start > max(0, index - _REACH) and belongs(lines[start - 1]):
        start -= 1
    while stop < min(len(lines), index + _REACH) and belongs(lines[stop]):
        stop += 1
    return range(start, stop)

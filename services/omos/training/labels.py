"""Model-made labels of real guides: which lines serve which need, and whom.

A file holds no text of a page. It names each page and each line by a hash, so that the labels
find their lines again when the parser cuts a page otherwise.

A file `guides/REGION.LANGUAGE.txt` has these rows. Lines count from 1, as in `2-4,9`.

    # HASH, and = HASH HASH ...                   the page and its lines
    need NEED: LINES ; FACET LINES ; also LINES   the core, each facet, and what is merely useful
    decoy NEED: LINES                             lines that look right and are not
    for GROUPS: LINES                             whom the lines are for
    ask LANGUAGE|NEED|GROUPS|TEXT|LINES           a message, and its answer or -

A further `|LINES` after `ask` names those that would mislead this asker. The same message may
stand under several pages.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from hashlib import blake2b
from pathlib import Path

from omos.domain import Page
from omos.files import read_text
from omos.guide.audiences import Group, leaves_out
from omos.needs.catalogue import Facet
from omos.training.wordings import LabelledMessage, listed_groups

Lines = frozenset[int]


@dataclass(frozen=True, slots=True)
class NeedLines:
    """What one page has for one need."""

    core: Lines
    facets: Mapping[Facet, Lines]
    # Useful, but not the first choice.
    also: Lines

    @property
    def main(self) -> Lines:
        return self.core.union(*self.facets.values())

    @property
    def lines(self) -> Lines:
        return self.main | self.also


@dataclass(frozen=True, slots=True)
class Ask:
    """A message that was written for one page, with the lines that answer it, if any do."""

    message: LabelledMessage
    lines: Lines
    # For an asker who states their situation: the lines that are meant for another one.
    misleading: Lines = frozenset()


@dataclass(frozen=True, slots=True, eq=False)
class LabelledPage:
    page: Page
    services: dict[str, NeedLines] = field(default_factory=dict)
    # By need, the lines that look right and are not.
    decoys: dict[str, Lines] = field(default_factory=dict)
    audiences: dict[int, frozenset[Group]] = field(default_factory=dict)
    asks: list[Ask] = field(default_factory=list)

    def for_others(self, status: Group | None) -> Lines:
        return frozenset(i for i, groups in self.audiences.items() if leaves_out(groups, status))


def page_key(page: Page) -> str:
    return _hash(page.path, size=4)


def line_keys(page: Page) -> list[str]:
    return [line_key(line.text) for line in page.lines]


def line_key(text: str) -> str:
    return _hash("".join(filter(str.isalnum, text)), size=2)


def read_labels(file: Path, pages: Iterable[Page]) -> list[LabelledPage]:
    """The labelled pages among the given ones."""
    by_key = {page_key(page): page for page in pages}
    entries = (entry.splitlines() for entry in f"\n{read_text(file)}".split("\n# ")[1:])
    return [
        labelled_page(by_key[key], keys.split()[1:], rows)
        for key, keys, *rows in entries
        if key in by_key
    ]


def labelled_page(page: Page, keys: list[str], rows: list[str]) -> LabelledPage:
    """The rows count the lines that had these keys."""
    moved = _positions(keys, line_keys(page))

    def lines(ranges: str) -> Lines:
        return frozenset(now for number in numbers(ranges) for now in moved.get(number - 1, ()))

    labelled = LabelledPage(page)
    for kind, _, rest in (row.partition(" ") for row in rows):
        name, _, ranges = rest.partition(": ")
        if kind == "need":
            core, *others = (part.strip() for part in ranges.split(";"))
            named = {key: lines(value) for key, value in (part.split(" ", 1) for part in others)}
            also = named.pop("also", frozenset())
            facets = {Facet(key): value for key, value in named.items() if value}
            labelled.services[name] = NeedLines(lines(core), facets, also)
        elif kind == "decoy":
            labelled.decoys[name] = lines(ranges)
        elif kind == "for":
            labelled.audiences.update(dict.fromkeys(lines(ranges), frozenset(listed_groups(name))))
        elif kind == "ask":
            language, need, groups, text, ranges, *wrong = rest.split("|")
            label = None if need == "-" else need
            said = LabelledMessage(
                text=text,
                language=language,
                label=label,
                groups=listed_groups(groups),
                is_for_one_page=True,
            )
            labelled.asks.append(Ask(said, lines(ranges), *map(lines, wrong)))
    return labelled


def numbers(ranges: str) -> list[int]:
    """`2-4,9` is 2, 3, 4 and 9; `-` is none."""
    bounds = [part.split("-") for part in ranges.split(",")] if ranges.strip() != "-" else []
    return [number for part in bounds for number in range(int(part[0]), int(part[-1]) + 1)]


def _positions(then: list[str], now: list[str]) -> dict[int, range]:
    """Where each labelled line is now. Lines that were cut otherwise share their labels."""
    moved = {}
    for _, start, stop, new_start, new_stop in SequenceMatcher(
        a=then, b=now, autojunk=False
    ).get_opcodes():
        is_one_to_one = stop - start == new_stop - new_start
        for offset in range(stop - start):
            own = range(new_start + offset, new_start + offset + 1)
            moved[start + offset] = own if is_one_to_one else range(new_start, new_stop)
    return moved


def _hash(text: str, *, size: int) -> str:
    return blake2b(text.encode(), digest_size=size).hexdigest()

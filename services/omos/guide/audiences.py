"""Whom a line of a guide is for, and whether that leaves the asker out."""

import re
import tomllib
from collections.abc import Set
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache
from pathlib import Path

from omos.domain import Page
from omos.guide.sections import Section

# The languages in which `audiences.toml` knows the groups' names.
NAMED_IN = ("de", "en")


class Group(StrEnum):
    EU = "eu"
    ASYLUM_SEEKER = "asylum_seeker"
    PROTECTED = "protected"
    REJECTED = "rejected"
    TOLERATED = "tolerated"
    UKRAINE = "ukraine"
    THIRD_COUNTRY = "third_country"
    CHILD = "child"
    YOUTH = "youth"
    ADULT = "adult"
    SENIOR = "senior"
    WOMAN = "woman"
    MAN = "man"


@dataclass(frozen=True, slots=True)
class _Status:
    said: str
    shares_with: frozenset[Group]


@dataclass(frozen=True, slots=True)
class _Table:
    statuses: dict[Group, _Status]
    names: tuple[tuple[re.Pattern[str], frozenset[Group]], ...]


def statuses() -> Set[Group]:
    """The groups that the law tells apart. A person is in one of them at a time."""
    return _table().statuses.keys()


@lru_cache(maxsize=4_096)
def statuses_named(text: str) -> frozenset[Group]:
    """Those that a guide's German or English text names."""
    named: set[Group] = set()
    for pattern, groups in _table().names:
        text, count = pattern.subn(" ", text)
        named |= groups if count else set()
    return frozenset(named)


def addressing_title(page: Page, section: Section) -> str | None:
    """Of all that the section stands under, folders too, the innermost that names a status."""
    # A reviewed answer's title also names its source, which may be an office for one group.
    subject = page.keywords if page.is_reviewed else page.title
    titles = (*page.parent_titles, subject, *section.headings)
    return next(filter(statuses_named, reversed(titles)), None)


def audience_of(page: Page, section: Section) -> frozenset[Group]:
    """Empty where it is for everyone."""
    return statuses_named(addressing_title(page, section) or "")


def leaves_out(audience: Set[Group], status: Group | None) -> bool:
    if status is None or audience.isdisjoint(statuses()):
        return False
    return audience.isdisjoint({status, *_table().statuses[status].shares_with})


def said(status: Group) -> str:
    """How a guide would let someone of this status introduce themselves."""
    return _table().statuses[status].said


@cache
def _table() -> _Table:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return _Table(
        {
            Group(name): _Status(entry["said"], frozenset(map(Group, entry.get("shares_with", ()))))
            for name, entry in table["status"].items()
        },
        tuple(
            (re.compile("|".join(entry["words"]), re.I), frozenset(map(Group, entry["groups"])))
            for entry in table["name"]
        ),
    )

"""Sections that fit the question, and yet are not the first that this asker should read."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

from omos.answering.interpreter import Understanding
from omos.answering.ports import Search
from omos.guide.audiences import (
    Group,
    is_seldom_asked_in,
    people_named,
    people_of,
    statuses_named,
)
from omos.guide.lapsed_dates import has_lapsed
from omos.guide.towns import towns_named
from omos.language.ages import is_outside
from omos.language.languages import GERMAN
from omos.needs.catalogue import catalogue
from omos.retriever.index import Place

_POSSIBLE_NEED = 0.15


@dataclass(frozen=True, slots=True)
class Asker:
    language: str
    # Those that they state, that their words name, or that their need is about.
    groups: frozenset[Group]
    age: int | None = None
    # The terms of the delicate needs that are not theirs, in lower case.
    unasked: tuple[str, ...] = ()
    # The towns that they name, and the paths of the pages for other towns.
    towns: frozenset[str] = frozenset()
    elsewhere: frozenset[str] = frozenset()

    @classmethod
    def of(cls, search: Search, understood: Understanding, towns: Mapping[str, str]) -> Self:
        need = catalogue()[next(iter(understood.recognition.needs))]
        named = (search.german or search.text, need.titles[GERMAN])
        groups = {g for text in named for g in people_named(text) | statuses_named(text)}
        stated = filter(None, (*understood.recognition.groups, understood.status))
        chances = understood.recognition.chances
        delicate = (each for each in catalogue().values() if each.is_delicate)
        others = (each for each in delicate if chances.get(each.id, 0) < _POSSIBLE_NEED)
        unasked = tuple(term.lower() for each in others for term in each.terms)
        own_towns = towns_named(f"{search.text} {search.german or ''}", towns.values())
        return cls(
            language=search.language,
            # Whatever else they are, they may be asking as an adult.
            groups=frozenset({*groups, *stated, Group.ADULT}),
            age=search.age,
            unasked=unasked,
            towns=own_towns,
            elsewhere=frozenset(path for path, town in towns.items() if town not in own_towns),
        )

    def sets_aside(self, place: Place) -> bool:
        """Such as last year's course, one village's club, or the chapter for Ukrainians."""
        page, section = place.page, place.section
        if page.path in self.elsewhere:
            return True
        audience = place.audience
        few = audience if is_seldom_asked_in(audience, self.language) else frozenset()
        if any(each and each.isdisjoint(self.groups) for each in (few, people_of(page, section))):
            return True
        title = (section.heading or page.title).lower()
        is_unasked = any(all(word in title for word in term.split()) for term in self.unasked)
        if is_unasked or is_outside(self.age, title):
            return True
        return has_lapsed(page, section.lines, datetime.now(UTC).date())

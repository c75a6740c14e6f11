"""Draws the reader's need-first lessons: a message, and sections that help it or only seem to."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from random import Random

import numpy as np

from omos.answering.judge import question_for_reader
from omos.answering.questions import as_read
from omos.guide.audiences import Group, statuses
from omos.guide.readable import document, prose, readable_sections
from omos.guide.sections import Section
from omos.inference.ports import Embedder
from omos.needs.catalogue import catalogue
from omos.needs.recognition import NoNeed
from omos.retriever.lexical import GramIndex
from omos.training.labels import LabelledPage
from omos.training.reader_trainer import Lesson
from omos.training.relevance import relevance
from omos.training.typing_habits import as_typed
from omos.training.wordings import LabelledMessage

_LOOKALIKES = 8
_RIVALS = 6
_MISLEADING_SHARE = 0.8
# The labels miss a useful section now and then.
_WRONG_TARGET = 0.03
_DOUBTFUL_TARGET = 0.4
# How the reader is asked: with the need's question alone, as for the answer sheet; with the
# asker's words alone, as when no need is recognised; and with a need that was recognised wrongly.
_SHEET_SHARE = 0.12
_UNRECOGNISED_SHARE = 0.25
_MISRECOGNISED_SHARE = 0.3
_STATED_STATUS_SHARE = 0.5


@dataclass(frozen=True, slots=True, eq=False)
class _Spot:
    labelled: LabelledPage
    section: Section

    def needs(self) -> list[str]:
        services = self.labelled.services.items()
        return [
            need for need, service in services if not service.main.isdisjoint(self.section.lines)
        ]


class _GuideLessons:
    def __init__(
        self, pages: Sequence[LabelledPage], wordings: Sequence[LabelledMessage], random: Random
    ) -> None:
        self._random = random
        self._pages = pages
        self._on_page = {p: [_Spot(p, each) for each in readable_sections(p.page)] for p in pages}
        self._spots = [spot for spots in self._on_page.values() for spot in spots]
        asks = [(p, ask) for p in pages for ask in p.asks if not ask.message.is_held_out]
        self._asked_of: dict[LabelledMessage, list[_Spot]] = defaultdict(list)
        for page, ask in asks:
            self._asked_of[ask.message] += self._on_page[page]
        self._situations = dict.fromkeys(ask.message for _, ask in asks if ask.misleading)
        self._index = GramIndex([prose(s.labelled.page, s.section) for s in self._spots])
        self._wordings: dict[str | None, list[LabelledMessage]] = defaultdict(list)
        for wording in wordings:
            self._wordings[wording.label].append(wording)
        self._lookalikes = cache(self._spelt_alike)

    def draws(self) -> Iterator[list[Lesson]]:
        """One for each written question, each section's need, and some needs the guide lacks."""
        yield from (self._for_ask(each) for each in self._asked_of if each not in self._situations)
        for spot in self._spots:
            for need in spot.needs():
                yield self._for_need(spot, need)
        served = {need for spot in self._spots for need in spot.needs()}
        for need in (need for need in catalogue() if need not in served):
            message = self._random.choice(self._wordings[need])
            yield [self._lesson(message, self._random.choice(self._lookalikes(need)))]
        for message in self._random.sample(self._unserved(), min(60, len(self._unserved()))):
            yield [self._lesson(message, self._random.choice(self._spelt_like(message.text)))]

    def situations(self) -> Iterator[list[Lesson]]:
        """For each asker who states their situation: a right section, and one that misleads."""
        return map(self._for_ask, self._random.sample([*self._situations], len(self._situations)))

    def asks(self, embedder: Embedder) -> Iterator[list[Lesson]]:
        """Without end: a message that was written for some pages, with or without a situation."""
        messages, ranked = list(self._asked_of), self._ranking(embedder)
        while True:
            message = self._random.choice(messages)
            yield self._for_ask(message, ranked(message.text))

    def rivals(self, embedder: Embedder) -> Iterator[list[Lesson]]:
        """Without end: a message, and sections that the search would put before the reader."""
        random, ranking = self._random, self._ranking(embedder)
        # A need that fills many sections has more to tell apart.
        needs = [*catalogue(), *(need for spot in self._spots for need in spot.needs()[:1])]
        while True:
            message = random.choice(self._wordings[random.choice(needs)])
            ranked = ranking(message.text)
            if any(map(_is_for_a_status, ranked[:2])) and random.random() < _STATED_STATUS_SHARE:
                message = self._with_status(message)
            right = [spot for spot in ranked if _helps(spot, message)][:2]
            wrong = [spot for spot in ranked if spot not in right][:_RIVALS]
            chosen = (
                [wrong[0], random.choice(wrong[1:]), random.choice(right)] if right else wrong[:1]
            )
            yield [self._lesson(message, spot) for spot in chosen]

    def _ranking(self, embedder: Embedder) -> Callable[[str], list[_Spot]]:
        vectors = embedder.embed([prose(s.labelled.page, s.section) for s in self._spots])
        return lambda text: [
            self._spots[rank] for rank in np.argsort(-vectors @ embedder.embed([text])[0])
        ]

    def _unserved(self) -> list[LabelledMessage]:
        return [*self._wordings[NoNeed.OWN_CASE], *self._wordings[NoNeed.OFF_TOPIC]]

    def _for_ask(self, message: LabelledMessage, ranked: Sequence[_Spot] = ()) -> list[Lesson]:
        """A section that helps, and one that tempts: mostly one of the first that are ranked."""
        random = self._random
        said = {s: relevance(s.labelled, s.section, message) for s in self._asked_of[message]}
        order = ranked or random.sample(list(said), len(said))
        right = [spot for spot in said if said[spot].answers]
        wrong = [spot for spot in order if spot in said and spot not in right]
        misleading = [spot for spot in wrong if said[spot].misleading]
        tempting = misleading if misleading and random.random() < _MISLEADING_SHARE else wrong
        first = int(min(len(tempting), _RIVALS) * random.random() ** 2)
        chosen = (*random.sample(right, min(1, len(right))), *tempting[first : first + 1])
        return [self._lesson(message, spot) for spot in chosen]

    def _for_need(self, spot: _Spot, need: str) -> list[Lesson]:
        random = self._random
        fitting = [each for each in self._wordings[need] if _helps(spot, each)]
        if not fitting:
            return []
        message = random.choice(fitting)
        lessons = [self._lesson(message, spot)]
        if _is_for_a_status(spot):
            lessons.append(self._lesson(self._with_status(message), spot))
        decoys = [
            each
            for each in self._spots
            if not each.labelled.decoys.get(need, frozenset()).isdisjoint(each.section.lines)
        ]
        lookalikes = self._lookalikes(need)
        pools = (decoys, self._on_page[spot.labelled], lookalikes, lookalikes)
        wrong = [[each for each in pool if _helps(each, message) is False] for pool in pools]
        if any(wrong):
            lessons.append(
                self._lesson(message, random.choice(random.choice([*filter(None, wrong)])))
            )
        return lessons

    def _with_status(self, message: LabelledMessage) -> LabelledMessage:
        """The same question from someone whose status is known, from these words or earlier."""
        if message.status:
            return message
        status: Group = self._random.choice(sorted(statuses()))
        said = [
            each.text
            for each in self._wordings[NoNeed.SITUATION]
            if each.status is status and each.language == message.language
        ]
        is_stated = said and self._random.random() < _STATED_STATUS_SHARE
        text = f"{self._random.choice(said)} {message.text}" if is_stated else message.text
        return replace(message, text=text, groups=(status,))

    def _lesson(self, message: LabelledMessage, spot: _Spot) -> Lesson:
        chance = self._random.random()
        own_words = as_typed(as_read(message.text), self._random)
        need, facet = message.label, message.facet
        if chance < _SHEET_SHARE and need and need in catalogue() and not message.is_for_one_page:
            message = LabelledMessage(text="", language="de", label=need)
            question = catalogue()[need].question()
        else:
            rivals = [each for each in spot.needs() if each != need]
            if chance > 1 - _UNRECOGNISED_SHARE:
                need = None
            elif rivals and self._random.random() < _MISRECOGNISED_SHARE:
                need = self._random.choice(rivals)
            question = question_for_reader(own_words, need, facet, message.status)
        said = relevance(spot.labelled, spot.section, message)
        first = spot.section.lines.start - 1
        return Lesson(
            question=question,
            document=document(spot.labelled.page, spot.section),
            answers=frozenset(index - first for index in said.answers),
            optional=frozenset(index - first for index in said.optional),
            misleading=frozenset(index - first for index in said.misleading),
            answerable={True: 1, None: _DOUBTFUL_TARGET, False: _WRONG_TARGET}[said.helps],
        )

    def _spelt_alike(self, need: str) -> list[_Spot]:
        entry = catalogue()[need]
        return self._spelt_like(
            " ".join((entry.titles[self._pages[0].page.language], *entry.terms))
        )

    def _spelt_like(self, text: str) -> list[_Spot]:
        return [self._spots[rank] for rank in np.argsort(-self._index.scores(text))[:_LOOKALIKES]]


def _helps(spot: _Spot, message: LabelledMessage) -> bool | None:
    return relevance(spot.labelled, spot.section, message).helps


def _is_for_a_status(spot: _Spot) -> bool:
    audiences = (spot.labelled.audiences.get(index, ()) for index in spot.section.lines)
    return any(statuses() & set(groups) for groups in audiences)


def draw_rival_lessons(
    pages: Sequence[LabelledPage],
    wordings: Sequence[LabelledMessage],
    messages: int,
    embedder: Embedder,
    random: Random,
) -> list[list[Lesson]]:
    guide = _GuideLessons(pages, [each for each in wordings if not each.is_held_out], random)
    return list(islice(guide.rivals(embedder), messages))


def draw_situation_lessons(
    pages: Sequence[LabelledPage], messages: int, random: Random
) -> list[list[Lesson]]:
    return list(islice(_GuideLessons(pages, (), random).situations(), messages))


def draw_ask_lessons(
    pages: Sequence[LabelledPage], messages: int, embedder: Embedder, random: Random
) -> list[list[Lesson]]:
    return list(islice(_GuideLessons(pages, (), random).asks(embedder), messages))


def draw_section_lessons(
    pages: Sequence[LabelledPage], wordings: Sequence[LabelledMessage], count: int, random: Random
) -> list[list[Lesson]]:
    """At least `count` lessons from one guide. Those of one message stay together."""
    guide = _GuideLessons(pages, [each for each in wordings if not each.is_held_out], random)
    drawn: list[list[Lesson]] = []
    while count > 0:
        draws = list(guide.draws())
        for draw in random.sample(draws, len(draws)):
            if count > 0:
                drawn.append(draw)
                count -= len(draw)
    return drawn

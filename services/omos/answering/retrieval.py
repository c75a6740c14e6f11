"""The retrieve stage: the likeliest needs and the open search propose sections."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import sqrt
from typing import NamedTuple, Self

from omos.answering.asides import Asker
from omos.answering.choices import MOST_CHOICES
from omos.answering.interpreter import Interpreter, Understanding
from omos.answering.other_groups import lines_for_others
from omos.answering.ports import Candidate, Inquiry, Proposal, Search
from omos.answering.questions import is_story
from omos.answering.shortlist import MOST_SECTIONS, shortlist
from omos.answering.steering import Editors, Ruler, Steering
from omos.domain import Choice, Guide, PageLink
from omos.guide.audiences import NAMED_IN, Group, leaves_out, statuses_named
from omos.language import languages
from omos.language.ages import OF_AGE, stated_age
from omos.language.detection import message_language
from omos.language.languages import GERMAN
from omos.language.tidy_text import tidied
from omos.needs.catalogue import Need, catalogue
from omos.needs.recognition import NoNeed, vague
from omos.needs.sheet import SERVES, Lead, Sheet, lead_chances
from omos.retriever.index import Place
from omos.retriever.search import Hit, Query, Retriever

_PAGES = 10
_LIKELY_NEED = 0.04
_SHARE_IF_ASIDE = 0.1
_LIKELIER_THAN_NOT = 0.5
_NEEDS_OF_A_TOPIC = 16
_TOPICS_OF_PARENTS = ("children", "school")

_Key = tuple[str, str]


class AskersQuery(NamedTuple):
    query: Query
    asker: Asker
    # For each section, the likely need that it serves best.
    needs: Mapping[_Key, str]


@dataclass(frozen=True, slots=True)
class GuideSearch:
    interpreter: Interpreter
    retriever: Retriever
    sheet: Sheet
    # The paths of pages that an evaluation takes out of the guide.
    without: Collection[str] = ()
    editors: Editors | None = None
    steering: Steering = field(default_factory=Steering)

    def steered(self, region: str) -> Self:
        """With what the region's editors have decided up to this moment."""
        if self.editors is None:
            return self
        return replace(self, steering=self.editors.steering(region, self.retriever.pages(region)))

    def replace_guide(self, guide: Guide) -> None:
        self.retriever.replace_guide(guide)

    def leads(self, region: str, need: Need) -> list[Lead]:
        return self.retriever.leads(region, need, self.interpreter.recogniser.prototype(need.id))

    def search(self, region: str, text: str) -> tuple[Candidate, ...]:
        """The ten best pages for a counselor's search words."""
        search = Search(text=tidied(text), language=message_language(text, None))
        query = self.query(region, search, self.interpreter.understand(search)).query
        query = replace(query, status=None)
        steering = self.steered(region).steering
        best = _best_of_each_page(steering.allowed(self.retriever.search(region, query)))
        found = (Candidate(page=hit.place.page, score=hit.score) for hit in best)
        return tuple(each.without(steering.rules.barred_lines(each.page)) for each in found)

    def retrieve(self, inquiry: Inquiry) -> Inquiry:
        steered = self.steered(inquiry.question.region)
        inquiry = steered.steering.before(inquiry)
        searches = (steered._retrieved(search, inquiry) for search in inquiry.searches)
        return steered.steering.after(replace(inquiry, searches=tuple(searches)))

    def query(self, region: str, search: Search, understanding: Understanding) -> AskersQuery:
        shares: dict[_Key, dict[str, float]] = defaultdict(dict)
        for need, likelihood in understanding.recognition.needs.items():
            if likelihood >= _LIKELY_NEED:
                for key, chance in self._chances(region, catalogue()[need]).items():
                    shares[key][need] = likelihood * chance
        index = self.retriever.index(region)
        asker = Asker.of(search, understanding, index.towns)
        places = (index.places[index.positions[key]] for key in shares if key in index.positions)
        asides = {place.key for place in places if asker.sets_aside(place)}
        served = {key: sum(own.values()) for key, own in shares.items()}
        rest = max((share for key, share in served.items() if key not in asides), default=0)
        # Where the guide has nothing else for the need, they are still worth offering.
        if rest >= SERVES * max(served.values(), default=0):
            served |= {key: served[key] * _SHARE_IF_ASIDE for key in asides}
        query = Query(
            vector=understanding.vector,
            text=search.german or search.text,
            is_german=bool(search.german) or languages.base(search.language) == GERMAN,
            served=served,
            status=_status_that_narrows(understanding),
            towns=asker.towns,
        )
        needs = {key: max(own, key=own.__getitem__) for key, own in shares.items()}
        return AskersQuery(query, asker, needs)

    def _retrieved(self, search: Search, inquiry: Inquiry) -> Search:
        question = inquiry.question
        understood = self.interpreter.understand(search)
        if question.choice:
            understood = _as_chosen(understood, question.choice)
        search = replace(search, age=_age(search, understood))
        query, asker, needs = self.query(question.region, search, understood)
        likeliest, likelihood = next(iter(understood.recognition.needs.items()))
        is_clear = likelihood >= _LIKELIER_THAN_NOT and bool(search.is_legible or question.choice)
        kind = next(iter(understood.recognition.chances))
        need = likeliest if is_clear else None
        search = replace(
            search,
            vector=(),
            need=need,
            facet=understood.recognition.facet,
            status=query.status,
            is_personal=bool(understood.status or understood.recognition.groups or search.age),
            is_story=is_story(question.text),
            is_off_topic=search.is_off_topic or kind == NoNeed.OFF_TOPIC,
            is_fragment=kind in (NoNeed.SITUATION, NoNeed.FOLLOW_UP),
        )

        def ranked() -> Iterator[Hit]:
            return self.retriever.search(question.region, query, self.without)

        def hits() -> Iterator[Hit]:
            return self.steering.allowed_for(search, ranked())

        proposed = _chosen(hits(), question.choice) or shortlist(hits())
        shared = _message_signals(understood, query)

        def proposal(hit: Hit, read: Place) -> Proposal:
            return Proposal(
                section=hit.place.section.id,
                read_section=read.section.id,
                need=needs.get(hit.place.key),
                audience=hit.place.audience,
                is_aside=asker.sets_aside(hit.place),
                is_elsewhere=hit.place.page.path in asker.elsewhere,
                signals={**hit.signals, **shared, "search": hit.score},
            )

        candidates = tuple(
            self._candidate(best, proposed, inquiry.language, search.status, proposal)
            for best in _best_of_each_page((*proposed, *_best_of_each_page(hits())))
        )
        choices = self._topic_choices(question.region, understood, inquiry.language)
        search = replace(search, candidates=candidates, choices=choices)
        return Ruler(self.steering, self.retriever, inquiry).ruled(search, understood, ranked())

    def _candidate(
        self,
        best: Hit,
        proposed: Sequence[Hit],
        language: str,
        status: Group | None,
        proposal: Callable[[Hit, Place], Proposal],
    ) -> Candidate:
        page = best.place.page
        hits = [hit for hit in proposed if hit.place.page is page]
        own = self.retriever.version_in(page, language)
        link = PageLink.to(own or page)
        read = [place for hit in hits if (place := self.retriever.counterpart(hit.place, language))]
        # Where a translation would lose whom a line is for, the German is read and translated.
        is_mixed = any(lines_for_others(page.lines, h.place.section.lines, status) for h in hits)
        # Nor can a barred section be told in it for sure.
        is_unsafe = len(read) < len(hits) or self.steering.rules.bars_on(page)
        if is_unsafe or (is_mixed and own and own.language not in NAMED_IN):
            own, read = None, [hit.place for hit in hits]
        proposals = tuple(map(proposal, hits, read))
        translation = None if own is page else own
        whole = Candidate(
            page=page, translation=translation, link=link, score=best.score, proposals=proposals
        )
        return whole if proposals else whole.as_link()

    def _topic_choices(
        self, region: str, understood: Understanding, language: str
    ) -> tuple[Choice, ...]:
        """For a message that only names a topic: its likeliest needs that the guide serves."""
        likeliest, *labels = understood.recognition.chances
        known = (catalogue()[label] for label in labels if label in catalogue())
        needs = [need for need in known if vague(need.topic) == likeliest][:_NEEDS_OF_A_TOPIC]

        def weight(need: Need) -> float:
            """Guides say most about what is asked most."""
            coverage = sum(lead_chances(need, self.leads(region, need), ()).values())
            return coverage * sqrt(understood.recognition.chances[need.id])

        choices: dict[str, Choice] = {}
        for need in sorted(needs, key=weight, reverse=True):
            places = self.serving(region, need)
            pages = (p.page for p in places if not leaves_out(p.audience, understood.status))
            if page := next((page for page in pages if page.path not in self.without), None):
                url = (self.retriever.version_in(page, language) or page).url
                choice = Choice(label=need.title(language), path=page.path, url=url, need=need.id)
                choices.setdefault(page.path, choice)
            if len(choices) == MOST_CHOICES:
                break
        return tuple(choices.values())

    def serving(self, region: str, need: Need) -> list[Place]:
        """The need's entry on the answer sheet: the sections that serve it, best first."""
        chances, index = self._chances(region, need), self.retriever.index(region)
        keys = sorted(chances, key=lambda key: -chances[key])
        served = (key for key in keys if chances[key] >= SERVES and key in index.positions)
        return self.steering.serving(need.id, [index.places[index.positions[k]] for k in served])

    def _chances(self, region: str, need: Need) -> Mapping[_Key, float]:
        leads = self.leads(region, need)
        return lead_chances(need, leads, self.sheet.entries(region, need, leads))


def _as_chosen(understood: Understanding, choice: Choice) -> Understanding:
    if choice.need is None or choice.need not in catalogue():
        return understood
    chances = {choice.need: 1.0} | dict.fromkeys(NoNeed, 0.0)
    return replace(understood, recognition=replace(understood.recognition, chances=chances))


def _chosen(hits: Iterable[Hit], choice: Choice | None) -> list[Hit]:
    """What a tap names, unless the guide has lost it since."""
    if choice is None:
        return []
    on_page = [hit for hit in hits if hit.place.page.path == choice.path]
    named = [hit for hit in on_page if hit.place.section.id == choice.section]
    return named or on_page[:MOST_SECTIONS]


def _age(search: Search, understood: Understanding) -> int | None:
    """That of the person whom the question is about, which a parent's own is not."""
    age, recognition = stated_age(search.text) or search.age, understood.recognition
    topic = catalogue()[next(iter(recognition.needs))].topic
    is_for_a_child = Group.CHILD in recognition.groups or topic in _TOPICS_OF_PARENTS
    return None if age and age >= OF_AGE and is_for_a_child else age


def _status_that_narrows(understood: Understanding) -> Group | None:
    """An asylum seeker who asks about a rejection wants the lines for those who are rejected."""
    need, likelihood = next(iter(understood.recognition.needs.items()))
    named = statuses_named(catalogue()[need].titles[GERMAN])
    is_ahead = likelihood >= _LIKELIER_THAN_NOT and leaves_out(named, understood.status)
    return min(named) if is_ahead else understood.status


def _best_of_each_page(hits: Iterable[Hit]) -> list[Hit]:
    best: dict[str, Hit] = {}
    for hit in hits:
        best.setdefault(hit.place.page.path, hit)
        if len(best) == _PAGES:
            break
    return list(best.values())


def _message_signals(understood: Understanding, query: Query) -> dict[str, float]:
    recognition = understood.recognition
    return {
        "need_is_clear": max(recognition.needs.values()),
        "best_served": max(query.served.values(), default=0),
        **{str(kind): recognition.chances[kind] for kind in NoNeed},
    }

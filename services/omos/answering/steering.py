"""Applies the editors' decisions while a question is retrieved.

No reader checks an editor's lines against the question. So they are used only where the need is
clear, the facet was ticked, and the lines suit the asker's status.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from omos.answering.excerpts import by_page
from omos.answering.interpreter import Understanding
from omos.answering.pinned_lines import audience, for_the_asker, in_translation
from omos.answering.ports import Candidate, Excerpt, Grounds, Inquiry, Ruling, Search
from omos.domain import Choice, Page, PageLink
from omos.guide.audiences import Group
from omos.guide.readable import readable_sections
from omos.inference.ports import Embedder
from omos.needs.catalogue import catalogue
from omos.needs.decisions import Decision, Decisions
from omos.needs.own_recognition import OwnRecogniser
from omos.needs.rulebook import Pinned, Rulebook
from omos.retriever.index import Place
from omos.retriever.search import Hit, Retriever

# Choices, not fits. No reader checks pinned lines, so their need must be plain, and more so in
# a story. A needless hand-off harms nobody, so for that a good chance is enough.
CLEAR_NEED = 0.75
_CLEAR_IN_A_STORY = 0.9
_ENOUGH_FOR_A_PERSON = 1 / 3
_LIKELIER_THAN_NOT = 0.5
_NEEDS_SHOWN = 3
_BEST_HITS = 5


@dataclass(frozen=True, slots=True)
class Steering:
    """For one question. The default steers nothing."""

    rules: Rulebook = field(default_factory=lambda: Rulebook(Decisions(), {}))
    recogniser: OwnRecogniser | None = None

    def allows(self, place: Place) -> bool:
        return not self.rules.bars(place.page, place.section)

    def allowed(self, hits: Iterable[Hit]) -> Iterator[Hit]:
        return (hit for hit in hits if self.allows(hit.place))

    def allowed_for(self, search: Search, hits: Iterable[Hit]) -> Iterator[Hit]:
        allowed = self.allowed(hits)
        return (h for h in allowed if not self._is_for_others(h.place, search.need, search.status))

    def serving(self, need: str, places: Sequence[Place]) -> list[Place]:
        """The need's entry on the answer sheet, as the editors have corrected it."""
        decision = self.rules.decisions.by_need.get(need)
        pins = self.rules.pinned(decision)[1] if decision and not decision.statuses else []
        usual = [p for p in places if self.allows(p) and not self._is_for_others(p, need, None)]
        return [Place(each.page, each.section) for each in pins] or usual

    def before(self, inquiry: Inquiry) -> Inquiry:
        """A tap on what has been barred since it was offered names only its need."""
        choice = inquiry.question.choice
        if choice and self._is_barred(choice):
            question = replace(inquiry.question, choice=replace(choice, path="", section=None))
            return replace(inquiry, question=question)
        return inquiry

    def after(self, inquiry: Inquiry) -> Inquiry:
        """Tells the later stages, which have no guide, what they must not show."""
        candidates = (each for search in inquiry.searches for each in search.candidates)
        pages = (self.rules.pages.get(each.page.path) for each in candidates)
        lines = {p.path: self.rules.barred_lines(p) for p in pages if p and self.rules.bars_on(p)}
        return replace(inquiry, barred_lines=lines, barred_addresses=self.rules.barred_addresses)

    def _is_for_others(self, place: Place, need: str | None, status: Group | None) -> bool:
        """What editors limit to some statuses must not reach the rest by the usual search."""
        page = place.page
        return any(
            pin.path == page.path
            and (page.is_reviewed or _is_within(place, self.rules.pinned(decision)[1]))
            for own, decision in self.rules.decisions.by_need.items()
            if decision.statuses and status not in decision.statuses
            if page.is_reviewed or own == need
            for pin in decision.pins
        )

    def _is_barred(self, choice: Choice) -> bool:
        page = self.rules.pages.get(choice.path)
        if page is None or not self.rules.bars_on(page):
            return False
        # A section that is gone may be the barred one, under its earlier name.
        named = [each for each in readable_sections(page) if each.id == choice.section]
        is_gone = choice.section is not None and not named
        return is_gone or self.rules.bars_page(page) or any(self.rules.bars(page, s) for s in named)


@dataclass(frozen=True, slots=True)
class Ruler:
    """Gives a retrieved search what was decided for its need."""

    steering: Steering
    retriever: Retriever
    inquiry: Inquiry

    def ruled(self, search: Search, understood: Understanding, hits: Iterable[Hit]) -> Search:
        """`hits` are the guide's best sections, barred ones too."""
        chances = self._chances(understood)
        need, chance = next(iter(chances.items()))
        is_legible = search.is_legible or self.inquiry.question.choice is not None
        is_own = need in self.steering.rules.decisions.own_needs
        # An own need that nobody has decided on must not undo a decision on the catalogue's.
        decided = self.steering.rules.decisions.by_need
        if is_own and need not in decided and search.need in decided:
            chances = understood.recognition.needs
        elif is_own and chance >= _LIKELIER_THAN_NOT and is_legible:
            search = replace(search, need=need, facet=None, is_off_topic=False, is_fragment=False)
            search = replace(search, choices=())
        best = islice(hits, _BEST_HITS if self.steering.rules.decisions.bars else 0)
        barred = (hit.place.page.path for hit in best if not self.steering.allows(hit.place))
        grounds = Grounds(
            needs=dict(islice(chances.items(), _NEEDS_SHOWN)), barred=tuple(dict.fromkeys(barred))
        )
        ruling = None
        if is_legible:
            search, ruling = self._decided(search, chances)
        return replace(search, grounds=replace(grounds, ruling=ruling))

    def _chances(self, understood: Understanding) -> dict[str, float]:
        """Of the catalogue's needs and the region's own, the likeliest first."""
        needs, choice = self.steering.rules.decisions.own_needs, self.inquiry.question.choice
        if choice and choice.need and choice.need in needs:
            return {choice.need: 1.0}
        known, own = understood.recognition.needs, {}
        if self.steering.recogniser and not choice:
            rival = catalogue()[next(iter(known))]
            own = self.steering.recogniser.chances(understood.vector, needs.values(), rival)
        rest = 1 - sum(own.values())
        chances = own | {need: rest * chance for need, chance in known.items()}
        return dict(sorted(chances.items(), key=lambda item: -item[1]))

    def _decided(
        self, search: Search, chances: Mapping[str, float]
    ) -> tuple[Search, Ruling | None]:
        decided = self.steering.rules.decisions.by_need
        rivals = [search.need] if search.need else list(chances)
        reserved = [need for need in rivals if need in decided and decided[need].is_for_a_person]
        is_likely = sum(chances.get(need, 0) for need in reserved) >= _ENOUGH_FOR_A_PERSON
        if search.is_asked and reserved and (search.need or is_likely):
            return replace(search, need=reserved[0], candidates=(), choices=()), Ruling.PERSON

        need = rivals[0]
        decision = decided.get(need)
        if decision is None or decision.is_for_a_person:
            return search, None
        standing, pins = self.steering.rules.pinned(decision)
        if not standing.holds:
            return search, Ruling.SUSPENDED
        pins = for_the_asker(pins, search.status, self.inquiry.language)
        if obstacle := self._obstacle(search, decision, pins, chances.get(need, 0)):
            return search, obstacle
        return self._quoting(search, pins), Ruling.PINNED

    def _obstacle(
        self, search: Search, decision: Decision, pins: Sequence[Pinned], chance: float
    ) -> Ruling | None:
        choice, known = self.inquiry.question.choice, catalogue().get(search.need or "")
        if search.need is None or chance < (_CLEAR_IN_A_STORY if search.is_story else CLEAR_NEED):
            return Ruling.NEED_UNCLEAR
        if choice and choice.section and not any(_is_in(choice, each) for each in pins):
            return Ruling.OTHER_CHOICE
        is_narrower = known is not None and not choice and search.facet in known.facets
        if is_narrower and search.facet not in decision.facets:
            return Ruling.OTHER_FACET
        if not pins or (decision.statuses and search.status not in decision.statuses):
            return Ruling.OTHER_STATUS
        # Where the guide has a section for the asker's status, the general rule may not hold.
        has_own_section = any(
            search.status in proposal.audience and proposal.need == search.need
            for candidate in search.candidates
            for proposal in candidate.proposals
        )
        is_addressed = decision.statuses or any(search.status in audience(each) for each in pins)
        return Ruling.OWN_SECTION if has_own_section and not is_addressed else None

    def _quoting(self, search: Search, pins: Sequence[Pinned]) -> Search:
        """With no proposal left, the reader has nothing to add."""
        excerpts = by_page(Excerpt(page=each.page, lines=each.lines) for each in pins)
        best, *second = map(self._in_the_askers_language, excerpts)
        return replace(
            search,
            candidates=tuple(self._candidate(each.page) for each in excerpts),
            excerpt=best,
            supplement=second[0] if second else None,
            choices=(),
            depends_on_status=search.status is None and any(map(audience, pins)),
        )

    def _in_the_askers_language(self, excerpt: Excerpt) -> Excerpt:
        own = self.retriever.version_in(excerpt.page, self.inquiry.language)
        if own is None or own.path == excerpt.page.path or self.steering.rules.bars_on(own):
            return excerpt
        return in_translation(excerpt, own) or excerpt

    def _candidate(self, page: Page) -> Candidate:
        own = self.retriever.version_in(page, self.inquiry.language)
        return Candidate(page=page, link=PageLink.to(own or page)).as_link()


class Editors:
    """Reads the decisions for each question, so that they hold at once on every worker."""

    def __init__(self, decisions: Callable[[str], Decisions], embedder: Embedder) -> None:
        self._decisions = decisions
        self._rulebooks: dict[str, Rulebook] = {}
        self._recogniser = OwnRecogniser(embedder)

    def steering(self, region: str, pages: Mapping[str, Page]) -> Steering:
        decisions, rules = self._decisions(region), self._rulebooks.get(region)
        if rules is None or rules.pages is not pages or rules.decisions != decisions:
            rules = self._rulebooks[region] = Rulebook(decisions, pages)
        return Steering(rules, self._recogniser)


def _is_within(place: Place, pins: Sequence[Pinned]) -> bool:
    start = place.section.lines.start
    return any(each.page.path == place.page.path and start in each.section.lines for each in pins)


def _is_in(choice: Choice, pinned: Pinned) -> bool:
    """A long section is offered in parts, whose ids begin with its own."""
    whole = (choice.section or "").partition(".")[0]
    return choice.path == pinned.page.path and whole == pinned.section.id

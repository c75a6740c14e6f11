"""Has the reader judge each proposed section, and weighs that with all that the search knew."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import log

from scipy.special import expit

from omos.answering.ports import Candidate, Proposal, Search
from omos.answering.questions import as_read
from omos.domain import Mode, Page
from omos.guide.audiences import Group, said, statuses_named
from omos.guide.readable import document, readable_sections
from omos.guide.sections import Section, sections_of
from omos.inference.weighing import Weighing
from omos.language import languages
from omos.needs.catalogue import Facet, catalogue
from omos.needs.sheet import confidence_log_odds
from omos.reader.ports import Reader, Reading

# A reviewed answer is often for what the catalogue lacks, and it is to one question alone.
_OTHERWISE_IF_REVIEWED = ("title_words", "served", "other_need", "reader")
# A choice, not a fit: the labels say what a section is about, not whether it has had its day.
_ASIDE_LOG_ODDS = -1.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Thresholds:
    # The least chance of the best section, of each further one, and of a choice.
    answer: float
    further: float
    choice: float
    # The least score of a line beside its section's best.
    line: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Judge:
    weighing: Weighing
    thresholds: Mapping[Mode, Thresholds]
    # Whoever has said who they are takes every line as meant for them.
    personal_thresholds: Mapping[Mode, Thresholds]

    def thresholds_for(self, search: Search, mode: Mode) -> Thresholds:
        return (self.personal_thresholds if search.is_easily_misled else self.thresholds)[mode]


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """A proposal that has been read."""

    candidate: Candidate
    proposal: Proposal
    # Of the version that was read.
    section: Section
    # The lines under the section's heading, of which it may be only a part.
    whole: range
    # By position on that page.
    line_scores: Mapping[int, float]
    signals: Mapping[str, float]

    @property
    def page(self) -> Page:
        return self.candidate.translation or self.candidate.page

    @property
    def statuses(self) -> frozenset[Group]:
        """Those that its headings name, or else its lines."""
        named = (statuses_named(self.page.lines[index].text) for index in self.section.lines)
        return self.proposal.audience or frozenset[Group]().union(*named)

    def chance(self, judge: Judge) -> float:
        """That the section helps the asker."""
        log_odds = judge.weighing(self.signals) + self.proposal.is_aside * _ASIDE_LOG_ODDS
        return float(expit(log_odds)) if self.line_scores else 0.0


def question_for_reader(
    text: str, need: str | None, facet: Facet | None, status: Group | None
) -> str:
    """The asker's own words, and then what they mean in the words of a guide."""
    known = catalogue().get(need or "")
    parts = (said(status) if status else "", known.question(facet) if known else "")
    meant = " ".join(filter(None, parts))
    return f"{text} ({meant})" if meant else text


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class _SectionToRead:
    candidate: Candidate
    proposal: Proposal
    page: Page
    section: Section
    question: str
    # The message from which the question was made: the asker's own, or its translation.
    text: str
    language: str


def findings(search: Search, reader: Reader, mode: Mode) -> list[Finding]:
    tasks = [task for each in search.candidates if each.proposals for task in _tasks(search, each)]
    readings: dict[_SectionToRead, Reading] = {}
    # As few calls as may be, since each spreads its sections over the cores or fills a batch.
    for question in dict.fromkeys(task.question for task in tasks):
        own = [task for task in tasks if task.question == question]
        documents = [document(task.page, task.section) for task in own]
        readings.update(zip(own, reader.read(question, documents, mode), strict=True))
    found = [_finding(search, task, readings[task]) for task in tasks]
    return [replace(each, signals={**each.signals, **_rivalry(each, found)}) for each in found]


def _rivalry(finding: Finding, found: Sequence[Finding]) -> dict[str, float]:
    """How the section stands among the others that were read."""

    def best(signal: str) -> float:
        return max(each.signals.get(signal, 0) for each in found)

    own = finding.signals
    same_page = [each.signals["reader"] for each in found if each.candidate is finding.candidate]
    return {
        "reader_behind": own["reader"] - best("reader"),
        "reader_behind_on_page": own["reader"] - max(same_page),
        "beside_the_askers_own": best("served_for_the_asker") * (not own["for_the_asker"]),
    }


def _tasks(search: Search, candidate: Candidate) -> Iterator[_SectionToRead]:
    page = candidate.translation or candidate.page
    text, language = search.text, search.language
    if search.german and not candidate.translation:
        text, language = search.german, languages.GERMAN
    # A reviewed answer is to one question, not to the whole need.
    need = None if page.is_reviewed else search.need
    question = question_for_reader(as_read(text), need, search.facet, search.status)
    by_id = {section.id: section for section in readable_sections(page)}
    for proposal in candidate.proposals:
        yield _SectionToRead(
            candidate=candidate,
            proposal=proposal,
            page=page,
            section=by_id[proposal.read_section],
            question=question,
            text=text,
            language=language,
        )


def _finding(search: Search, task: _SectionToRead, reading: Reading) -> Finding:
    page, lines = task.page, task.section.lines
    # The title is never quoted. No confidence at all is an LLM's no.
    scores = dict(zip(lines, reading.scores[1:], strict=True)) if reading.confidence else {}
    signals = _signals(search, task.proposal, reading.confidence, list(scores.values()))
    signals["across_languages"] = languages.base(task.language) != languages.base(page.language)
    signals["length"] = log(1 + len(task.text.split()))
    signals["length_reader"] = signals["length"] * signals["reader"]
    if page.is_reviewed:
        signals |= {f"reviewed_{name}": signals.get(name, 0) for name in _OTHERWISE_IF_REVIEWED}
    return Finding(
        candidate=task.candidate,
        proposal=task.proposal,
        section=task.section,
        whole=next(each.lines for each in sections_of(page) if lines.start in each.lines),
        line_scores=scores,
        signals=signals,
    )


def _signals(
    search: Search, proposal: Proposal, confidence: float, scores: Sequence[float]
) -> dict[str, float]:
    return {
        **proposal.signals,
        "reader": confidence_log_odds(confidence),
        "best_line": confidence_log_odds(max(scores, default=0)),
        "for_the_asker": search.status in proposal.audience,
        "for_some_only": bool(proposal.audience) and search.status is None,
        "personal": search.is_personal,
        "personal_reader": search.is_personal * confidence_log_odds(confidence),
        "asks_a_facet": search.facet is not None,
    }

"""Makes one answer of the judged sections, or choices where none is sure enough."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from omos.answering.excerpts import completed
from omos.answering.judge import Finding, Judge, Thresholds
from omos.answering.other_groups import lines_for_others, lines_for_own_group
from omos.answering.ports import Excerpt, Search
from omos.domain import Choice, LineKind, Mode
from omos.guide.audiences import Group
from omos.guide.sections import sections_of
from omos.needs.catalogue import catalogue

MOST_LINES = 12
_MOST_SECTIONS = 3
_MOST_PAGES = 2
_CHOICES = 4

_Judged = Sequence[tuple[float, Finding]]


def composed(
    search: Search,
    found: Sequence[Finding],
    judge: Judge,
    mode: Mode,
    *,
    language: str,
    chosen: Choice | None = None,
) -> Search:
    """The search with its excerpts or choices. What the asker has chosen is quoted in any case."""
    thresholds = judge.thresholds_for(search, mode)
    quotable = (each for each in found if _lines(each, search.status, thresholds.line, MOST_LINES))
    judged = _judged(quotable, judge)
    is_chosen = bool(chosen and judged and judged[0][1].candidate.page.path == chosen.path)
    if search.choices and not is_chosen:
        return search
    # The counseling office is looked up for someone who has no other way to a person.
    least = thresholds.answer if search.is_asked else thresholds.choice
    if not judged or (judged[0][0] < least and not is_chosen):
        return replace(search, choices=_choices(judged, thresholds, language))

    by_page: dict[str, Excerpt] = {}
    audiences: set[Group] = set()
    for finding, lines in _parts(judged, search.status, thresholds):
        earlier = by_page.get(finding.page.path, Excerpt(page=finding.page, lines=()))
        by_page[finding.page.path] = replace(earlier, lines=tuple(sorted({*earlier.lines, *lines})))
        audiences |= finding.proposal.audience
    best, *second = by_page.values()
    return replace(
        search,
        excerpt=best,
        supplement=second[0] if second else None,
        choices=(),
        depends_on_status=bool(audiences) and search.status is None and _is_one_of_several(judged),
    )


def next_best(
    answered: Search, found: Sequence[Finding], judge: Judge, mode: Mode, *, language: str
) -> Search:
    """In place of a reply that did not help: the pages that it neither quoted nor offered."""
    quoted = {each.page.path for each in (answered.excerpt, answered.supplement) if each}
    others = (each for each in found if quoted and each.page.path not in quoted)
    choices = _choices(_judged(others, judge), judge.thresholds_for(answered, mode), language)
    untried = tuple(choice for choice in choices if not answered.text.endswith(choice.label))
    return replace(answered, excerpt=None, supplement=None, choices=untried)


def _judged(found: Iterable[Finding], judge: Judge) -> _Judged:
    return sorted(((each.chance(judge), each) for each in found), key=lambda pair: -pair[0])


def _parts(
    judged: _Judged, status: Group | None, thresholds: Thresholds
) -> Iterator[tuple[Finding, tuple[int, ...]]]:
    """The best section, and further ones for as long as the answer stays short."""
    best = judged[0][1]
    if best.page.is_reviewed:
        yield best, tuple(best.section.lines)
        return

    def is_alternative(other: Finding) -> bool:
        return status is None and _exclude_each_other(best, other)

    further = [
        other
        for chance, other in judged[1:]
        if chance >= (thresholds.choice if is_alternative(other) else thresholds.further)
        and not other.page.is_reviewed
        and not (status and _exclude_each_other(best, other))
    ]
    # The alternatives come first and share the room, or only one group would be served.
    further.sort(key=lambda other: not is_alternative(other))
    chosen = [best, *further][:_MOST_SECTIONS]
    sharers = 1 + sum(map(is_alternative, chosen[1:]))
    room, pages, quoted = MOST_LINES, set[str](), set[str]()
    for position, finding in enumerate(chosen):
        lines = _lines(finding, status, thresholds.line, room // max(1, sharers - position))
        texts = {finding.page.lines[index].text for index in lines}
        # Guides repeat an office's card on many pages.
        is_news = 2 * len(texts - quoted) > len(texts)
        fits = len(lines) <= room and len(pages | {finding.page.path}) <= _MOST_PAGES
        if finding is best or (fits and is_news):
            yield finding, lines
            room, pages, quoted = room - len(lines), pages | {finding.page.path}, quoted | texts


def _exclude_each_other(one: Finding, other: Finding) -> bool:
    first, second = one.proposal.audience, other.proposal.audience
    return bool(first and second) and first.isdisjoint(second)


def _is_one_of_several(judged: _Judged) -> bool:
    return any(_exclude_each_other(judged[0][1], other) for _, other in judged[1:])


def _lines(finding: Finding, status: Group | None, least: float, room: int) -> tuple[int, ...]:
    """The best line, and as many of the good ones as fit, each with what it needs."""
    page, section = finding.page, finding.section
    (whole,) = (each for each in sections_of(page) if section.lines.start in each.lines)
    is_addressed = status in finding.proposal.audience
    others = set[int]() if is_addressed else lines_for_others(page.lines, whole.lines, status)
    barred = others | {index for index in range(len(page.lines)) if index not in whole.lines}
    scores = {
        index: score
        for index, score in finding.line_scores.items()
        if index not in others and score > 0 and page.lines[index].kind is not LineKind.HEADING
    }
    # Where a section speaks to the asker's group, the rest is often the rule that they escape.
    own = lines_for_own_group(page.lines, section.lines, status)
    if scores and max(scores, key=scores.__getitem__) in own:
        scores = {index: score for index, score in scores.items() if index in own}
    selected: list[int] = []
    lines: tuple[int, ...] = ()
    for index in sorted(scores, key=lambda index: -scores[index]):
        if lines and scores[index] < least:
            break
        more = completed(page.lines, [*selected, index], barred)
        # The section's heading is shown above the quotes.
        more = tuple(i for i in more if page.lines[i].text not in section.headings)
        if not lines or len(more) <= room:
            selected, lines = [*selected, index], more
    return lines


def _choices(judged: _Judged, thresholds: Thresholds, language: str) -> tuple[Choice, ...]:
    """One for each page that may well help."""
    choices: dict[str, Choice] = {}
    for chance, finding in judged:
        if chance < thresholds.choice / (2 if choices else 1):
            break
        page = finding.candidate.page
        taken = {choice.label for choice in choices.values()}
        label = next((each for each in _labels(finding, language) if each not in taken), None)
        if label and page.path not in choices:
            choices[page.path] = Choice(
                label=label,
                path=page.path,
                url=finding.page.url,
                need=finding.proposal.need,
                section=finding.proposal.section,
            )
    return tuple(choices.values())[:_CHOICES]


def _labels(finding: Finding, language: str) -> list[str]:
    """The page's own title if the asker can read it; else the need's, which they can."""
    page = finding.page
    own = page.keywords if page.is_reviewed else page.title
    need = catalogue().get(finding.proposal.need or "")
    if need is None or page.language == language or finding.candidate.translation:
        return [own]
    return [need.title(language), f"{need.title(language)}: {own}"]

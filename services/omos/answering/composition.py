"""Makes one answer of the judged sections, or choices where none is sure enough."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import exp

from omos.answering.choices import Judged, choices_among
from omos.answering.excerpts import by_page, completed
from omos.answering.judge import Finding, Judge, Thresholds
from omos.answering.other_groups import lines_for_other_ages, lines_for_others, lines_for_own_group
from omos.answering.ports import Excerpt, Search
from omos.domain import Choice, LineKind, Mode
from omos.guide.audiences import Group
from omos.guide.readable import MOST_LINE_CHARACTERS
from omos.language.sentences import split_message

MOST_LINES = 12
_MOST_SECTIONS = 3
_MOST_PAGES = 2
_MOST_CASES = 2
_LEAST_DOUBT = 0.001
# Fewer are a greeting and a question.
_TELLING_WORDS = 7
_SHARE_OF_THE_BEST_LINE = 0.7
# Fewer lines than the first are filled up with their paragraphs, to at most the second.
_SCANT_LINES, _FILLED_LINES = 4, 7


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
    quotable = (each for each in found if _lines(each, search, thresholds.line, room=1))
    judged = _judged(quotable, judge)
    # A reviewed answer is approved for everyone and quoted whole, with all its conditions.
    if judged and judged[0][1].page.is_reviewed:
        thresholds = judge.thresholds[mode]
    is_chosen = bool(chosen and judged and judged[0][1].candidate.page.path == chosen.path)
    if search.choices and not is_chosen:
        return search
    # The counseling office is looked up for someone who has no other way to a person.
    least = thresholds.answer if search.is_asked else thresholds.choice
    if not is_chosen:
        cases = _cases(judged, thresholds) if search.status is None and search.is_asked else []
        # Three statuses' rules do not fit into one answer, and a part of each would mislead.
        if len(cases) > _MOST_CASES:
            named = frozenset[Group]().union(*(each.statuses for _, each in cases))
            offered = [*cases, *(pair for pair in judged if len(pair[1].statuses - named) == 1)]
            choices = choices_among(offered, thresholds.choice, language, by_status=True)
            return replace(search, choices=choices)
        # One town's hall is the wrong one for most of the district, so it is only offered.
        for_anyone = [pair for pair in judged if not pair[1].proposal.is_elsewhere]
        if not for_anyone or for_anyone[0][0] < least:
            return replace(search, choices=choices_among(judged, thresholds.choice, language))
        judged = _main_page_first(for_anyone, least)

    parts = list(_parts(judged, search, thresholds))
    best, *second = by_page(Excerpt(page=finding.page, lines=lines) for finding, lines in parts)
    is_for_some = search.status is None and any(each.proposal.audience for each, _ in parts)
    return replace(
        search,
        excerpt=best,
        supplement=second[0] if second else None,
        choices=(),
        depends_on_status=is_for_some and _is_one_of_several(judged),
    )


def next_best(
    answered: Search, found: Sequence[Finding], judge: Judge, mode: Mode, *, language: str
) -> Search:
    """In place of a reply that did not help: the pages that it neither quoted nor offered."""
    quoted = {each.page.path for each in (answered.excerpt, answered.supplement) if each}
    others = (each for each in found if quoted and each.page.path not in quoted)
    least = judge.thresholds_for(answered, mode).choice
    choices = choices_among(_judged(others, judge), least, language)
    untried = tuple(choice for choice in choices if not answered.text.endswith(choice.label))
    return replace(answered, excerpt=None, supplement=None, choices=untried)


def _judged(found: Iterable[Finding], judge: Judge) -> Judged:
    return sorted(((each.chance(judge), each) for each in found), key=lambda pair: -pair[0])


def _main_page_first(judged: Judged, least: float) -> Judged:
    """Where several sections are sure to help, the search knows best which is on the subject."""

    def merit(pair: tuple[float, Finding]) -> float:
        chance, finding = pair
        odds = chance / max(1 - chance, _LEAST_DOUBT)
        return odds * exp(finding.signals.get("search", 0)) * (chance >= least)

    return sorted(judged, key=merit, reverse=True)


def _parts(
    judged: Judged, search: Search, thresholds: Thresholds
) -> Iterator[tuple[Finding, tuple[int, ...]]]:
    """The best section, and further ones for as long as the answer stays short."""
    best, status = judged[0][1], search.status
    if best.page.is_reviewed:
        yield best, tuple(best.section.lines)
        return

    def is_alternative(other: Finding) -> bool:
        return status is None and _exclude_each_other(best, other)

    def is_the_other_case(other: Finding) -> bool:
        is_sibling = other.candidate is best.candidate and not is_alternative(other)
        return status is not None or (is_sibling and _is_particular(search))

    further = [
        other
        for chance, other in judged[1:]
        if chance >= (thresholds.choice if is_alternative(other) else thresholds.further)
        and not (other.page.is_reviewed or other.proposal.is_aside)
        and not is_the_other_case(other)
    ]
    # The alternatives come first and share the room, or only one group would be served.
    further.sort(key=lambda other: not is_alternative(other))
    chosen = [best, *further][:_MOST_SECTIONS]
    sharers = 1 + sum(map(is_alternative, chosen[1:]))
    room, pages, quoted = MOST_LINES, set[str](), set[str]()
    for position, finding in enumerate(chosen):
        lines = _lines(finding, search, thresholds.line, room // max(1, sharers - position))
        texts = {finding.page.lines[index].text for index in lines}
        # Guides repeat an office's card on many pages.
        is_news = 2 * len(texts - quoted) > len(texts)
        fits = len(lines) <= room and len(pages | {finding.page.path}) <= _MOST_PAGES
        if finding is best or (fits and is_news):
            yield finding, lines
            room, pages, quoted = room - len(lines), pages | {finding.page.path}, quoted | texts


def _is_particular(search: Search) -> bool:
    """To whoever says something of themselves, the lines beside the best are often for others."""
    has_preamble = len(split_message(search.text, search.language)) > 1
    return search.tells_a_situation or (has_preamble and len(search.text.split()) >= _TELLING_WORDS)


def _exclude_each_other(one: Finding, other: Finding) -> bool:
    first, second = one.proposal.audience, other.proposal.audience
    return bool(first and second) and first.isdisjoint(second)


def _cases(judged: Judged, thresholds: Thresholds) -> Judged:
    """From the best section on, the likely ones whose statuses exclude all before them."""
    cases: list[tuple[float, Finding]] = []
    for chance, finding in judged:
        if chance < thresholds.choice / (2 if cases else 1) or not (cases or finding.statuses):
            break
        if finding.statuses and all(finding.statuses.isdisjoint(c.statuses) for _, c in cases):
            cases.append((chance, finding))
    return cases


def _is_one_of_several(judged: Judged) -> bool:
    return any(_exclude_each_other(judged[0][1], other) for _, other in judged[1:])


def _lines(finding: Finding, search: Search, least: float, room: int) -> tuple[int, ...]:
    """The best line, and as many of the good ones as fit, each with what it needs."""
    page, section, whole, status = finding.page, finding.section, finding.whole, search.status
    is_addressed = status in finding.proposal.audience
    others = set[int]() if is_addressed else lines_for_others(page.lines, whole, status)
    others |= lines_for_other_ages(page.lines, whole, search.age)
    others |= {index for index in whole if len(page.lines[index].text) > MOST_LINE_CHARACTERS}
    barred = others | {*range(whole.start), *range(whole.stop, len(page.lines))}
    scores = {
        index: score
        for index, score in finding.line_scores.items()
        if index not in others and score > 0 and page.lines[index].kind is not LineKind.HEADING
    }
    # Where a section speaks to the asker's group, the rest is often the rule that they escape.
    own = lines_for_own_group(page.lines, section.lines, status)
    if scores and max(scores, key=scores.__getitem__) in own:
        scores = {index: score for index, score in scores.items() if index in own}

    def shown(selected: Sequence[int]) -> tuple[int, ...]:
        # The section's heading is shown above the quotes.
        whole_thoughts = completed(page.lines, selected, barred)
        return tuple(i for i in whole_thoughts if page.lines[i].text not in section.headings)

    if _is_particular(search):
        least = max(least, _SHARE_OF_THE_BEST_LINE * max(scores.values(), default=0))
    selected: list[int] = []
    lines: tuple[int, ...] = ()
    for index in sorted(scores, key=lambda index: -scores[index]):
        if lines and (scores[index] < least or len(lines) >= room):
            break
        more = shown([*selected, index])
        if not lines or len(more) <= room:
            selected, lines = [*selected, index], more
    if len(lines) < _SCANT_LINES and not _is_particular(search):
        blocks = {page.lines[index].block for index in lines}
        filled = shown([index for index in scores if page.lines[index].block in blocks])
        if set(filled) >= set(lines) and len(filled) <= min(room, _FILLED_LINES):
            return filled
    return lines

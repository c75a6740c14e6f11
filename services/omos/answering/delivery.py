"""The deliver stage: the reply, with its quotes in the asker's language where that is possible."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from omos.answering import notices
from omos.answering.conversation import after_reply
from omos.answering.excerpts import by_page
from omos.answering.notices.files import with_invitation
from omos.answering.notices.letters import letter_reply, with_letter_notes
from omos.answering.ports import Candidate, Excerpt, Inquiry, Search
from omos.answering.steered_reply import as_decided, without_barred
from omos.domain import Outcome, Page, PageLink, Passage, Question, Quote, RegionRules, Reply
from omos.guide.audiences import addressing_title
from omos.guide.sections import sections_of
from omos.language import languages
from omos.translator.ports import Translator
from omos.triage.verdict import Intent, Verdict

_SURROUNDING_LINES = 3
_BETWEEN_HEADINGS = " › "
_RELATED_PAGES = 3
_DOCTOR_ON_CALL = "out_of_hours_doctor"
# Pages further behind the best one than this are hardly related.
_RELATED_SCORE_GAP = 2.5


def deliver(inquiry: Inquiry, translator: Translator) -> Reply:
    inquiry = without_barred(inquiry)
    excerpts = by_page(e for s in inquiry.searches for e in (s.excerpt, s.supplement) if e)
    language, rules = inquiry.language, inquiry.question.rules
    asked = [search for search in inquiry.searches if search.is_asked]
    reply = _without_quotes(inquiry, asked)
    if excerpts:
        quotes = tuple(q for excerpt in excerpts for q in _quotes(excerpt, language, translator))
        is_answered = any(search.excerpt for search in asked)
        notes = (None if is_answered else reply.message, _notice(asked, quotes, inquiry))
        reply = Reply(
            outcome=Outcome.ANSWER,
            language=language,
            message=" ".join(filter(None, notes)) or None,
            quotes=quotes,
            passages=tuple(map(_passage, excerpts)),
            choices=() if is_answered else reply.choices,
        )
    reply = as_decided(reply, inquiry)
    if any(search.need == _DOCTOR_ON_CALL for search in asked):
        reply = notices.with_doctor_on_call(reply, rules)
    is_complaint = inquiry.verdict.intent is Intent.DISSATISFIED
    considered = _interleaved([search.candidates for search in asked])
    reply = with_letter(with_verdict(reply, inquiry.verdict, rules), inquiry.question)
    reply = replace(
        reply,
        candidates=tuple(candidate.page.path for candidate in considered),
        related=() if reply.choices or is_complaint else _related(asked),
        reader_version=inquiry.reader_version,
        need=next((search.need for search in asked if search.need), None),
        context=inquiry.context and after_reply(inquiry.context, reply),
    )
    return with_invitation(reply, inquiry.question)


def _without_quotes(inquiry: Inquiry, asked: Sequence[Search]) -> Reply:
    language, rules = inquiry.language, inquiry.question.rules
    if inquiry.question.enclosure:
        return letter_reply(inquiry.question.enclosure, language, rules)
    # Choices for one of two questions would pass over the other.
    choices = asked[0].choices if asked and all(search.choices for search in asked) else ()
    if inquiry.verdict.intent is Intent.DISSATISFIED:
        return notices.dissatisfied_reply(language, rules, choices)
    if not any(search.is_legible for search in asked):
        return notices.unknown_language_reply(language, rules)
    if choices:
        return notices.choices_reply(language, choices, rules)
    if inquiry.verdict == Verdict() and all(search.is_off_topic for search in asked):
        return notices.off_topic_reply(language, rules)
    # Asking back twice would keep someone from a person.
    is_opening = inquiry.verdict == Verdict() and not inquiry.question.context.topic
    if is_opening and all(search.is_fragment for search in asked):
        return notices.go_on_reply(language)
    return notices.not_found_reply(language, rules)


def _related(asked: Sequence[Search]) -> tuple[PageLink, ...]:
    unanswered = [s.candidates for s in asked if s.is_legible and not (s.excerpt or s.is_off_topic)]
    close = [[c for c in s if s[0].score - c.score <= _RELATED_SCORE_GAP] for s in unanswered]
    return tuple(map(_link, _interleaved(close)[:_RELATED_PAGES]))


def with_verdict(reply: Reply, verdict: Verdict, rules: RegionRules) -> Reply:
    """Adds what must be said whatever the guide has."""
    if verdict.intent is Intent.HIGH_STAKES:
        reply = notices.with_high_stakes(reply, rules)
    needs_numbers = verdict.may_be_danger and not reply.numbers
    return notices.with_calm_numbers(reply, rules) if needs_numbers else reply


def with_letter(reply: Reply, question: Question) -> Reply:
    if not question.enclosure:
        return reply
    if question.enclosure.is_high_stakes:
        reply = notices.with_high_stakes(reply, question.rules)
    return with_letter_notes(reply, question.enclosure, question.rules)


def _quotes(excerpt: Excerpt, language: str, translator: Translator) -> list[Quote]:
    page = excerpt.page
    above = _headings(page)
    originals = [page.lines[index].text for index in excerpt.lines]
    texts = list(dict.fromkeys((*originals, *(h for i in excerpt.lines for h in above[i]))))
    translations: dict[str, str | None] = {}
    if languages.base(page.language) != languages.base(language):
        translated = translator.translate_guide(texts, page.language, language)
        # A phone number comes back as it is even with no translator, and that translates nothing.
        if any(new not in (None, old) for old, new in zip(texts, translated, strict=True)):
            translations = dict(zip(texts, translated, strict=True))
    return [
        Quote(
            text=translations.get(original) or original,
            original=original,
            path=page.path,
            title=page.title,
            url=page.url,
            kind=page.lines[index].kind,
            block=page.lines[index].block,
            line=index,
            original_language=page.language,
            machine_translated=translations.get(original) is not None,
            updated=page.updated,
            page_version=page.version,
            heading=_BETWEEN_HEADINGS.join(translations.get(h) or h for h in above[index]) or None,
            original_heading=(
                _BETWEEN_HEADINGS.join(above[index])
                if any(map(translations.get, above[index]))
                else None
            ),
            links=page.lines[index].links,
        )
        for index, original in zip(excerpt.lines, originals, strict=True)
    ]


def _headings(page: Page) -> dict[int, list[str]]:
    """By line: whom it is for, and its own heading, after the outer one if it has namesakes."""
    sections = sections_of(page)
    namesakes = Counter(section.heading for section in sections)
    headings: dict[int, list[str]] = {}
    for section in sections:
        own = section.headings[-2 if namesakes[section.heading] > 1 else -1 :]
        titles = dict.fromkeys((addressing_title(page, section), *own))
        shown = [title for title in titles if title and title not in (page.title, page.keywords)]
        headings |= dict.fromkeys(section.lines, shown)
    return headings


def _notice(asked: Sequence[Search], quotes: Sequence[Quote], inquiry: Inquiry) -> str | None:
    language = inquiry.language
    foreign = [q for q in quotes if languages.base(q.original_language) != languages.base(language)]
    sentences = []
    if any(search.depends_on_status for search in asked):
        sentences.append(notices.depends_on_status_notice(language))
    if any(quote.machine_translated for quote in foreign):
        sentences.append(notices.machine_translated_notice(language))
    if untranslated := [quote for quote in foreign if not quote.machine_translated]:
        sentences.append(notices.untranslated_notice(language, untranslated[0].original_language))
    is_partly_answered = 0 < sum(bool(search.excerpt) for search in asked) < len(asked)
    if is_partly_answered and not inquiry.question.enclosure:
        sentences.append(notices.partly_answered_notice(language))
    return " ".join(sentences) or None


def _passage(excerpt: Excerpt) -> Passage:
    first = max(0, excerpt.lines[0] - _SURROUNDING_LINES)
    lines = excerpt.page.lines[first : excerpt.lines[-1] + 1 + _SURROUNDING_LINES]
    return Passage(path=excerpt.page.path, first_line=first, lines=lines)


def _interleaved(rankings: Sequence[Sequence[Candidate]]) -> list[Candidate]:
    """Each ranking's first, then each one's second, and so on, with no page twice."""
    in_turn = (candidate for rank in zip_longest(*rankings) for candidate in rank if candidate)
    return list({candidate.page.path: candidate for candidate in in_turn}.values())


def _link(candidate: Candidate) -> PageLink:
    return candidate.link or PageLink.to(candidate.translation or candidate.page)

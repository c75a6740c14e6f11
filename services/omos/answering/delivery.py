"""The deliver stage: the reply, with its quotes in the asker's language where that is possible."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from omos import languages
from omos.answering import notices
from omos.answering.ports import Candidate, Excerpt, Inquiry
from omos.domain import Outcome, PageLink, Passage, Quote, Reply
from omos.translator.ports import Translator

_SURROUNDING_LINES = 3
_RELATED_PAGES = 3
# Pages further behind the best one than this are hardly related.
_RELATED_SCORE_GAP = 2.5


def deliver(inquiry: Inquiry, translator: Translator) -> Reply:
    excerpts = _by_page([search.excerpt for search in inquiry.searches if search.excerpt])
    language = inquiry.language
    if excerpts:
        quotes = tuple(q for excerpt in excerpts for q in _quotes(excerpt, language, translator))
        reply = Reply(
            outcome=Outcome.ANSWER,
            language=language,
            message=_notice(inquiry, quotes),
            quotes=quotes,
            passages=tuple(map(_passage, excerpts)),
        )
    else:
        reply = notices.not_found_reply(language, inquiry.question.rules)
    unanswered = [search.candidates for search in inquiry.searches if not search.excerpt]
    close = [[c for c in s if s[0].score - c.score <= _RELATED_SCORE_GAP] for s in unanswered]
    considered = _interleaved([search.candidates for search in inquiry.searches])
    return replace(
        reply,
        candidates=tuple(candidate.page.path for candidate in considered),
        related=tuple(map(_link, _interleaved(close)[:_RELATED_PAGES])),
        reader_version=inquiry.reader_version,
    )


def _by_page(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """Two answers from one page become one, in page order."""
    merged: dict[str, Excerpt] = {}
    for excerpt in excerpts:
        earlier = merged.get(excerpt.page.path, excerpt)
        lines = tuple(sorted({*earlier.lines, *excerpt.lines}))
        merged[excerpt.page.path] = replace(excerpt, lines=lines)
    return list(merged.values())


def _quotes(excerpt: Excerpt, language: str, translator: Translator) -> list[Quote]:
    page = excerpt.page
    originals = [page.lines[index].text for index in excerpt.lines]
    translations: Sequence[str | None] = [None] * len(originals)
    if languages.base(page.language) != languages.base(language):
        translations = translator.translate_guide(originals, page.language, language)
    return [
        Quote(
            text=translation or original,
            original=original,
            path=page.path,
            title=page.title,
            url=page.url,
            kind=page.lines[index].kind,
            block=page.lines[index].block,
            line=index,
            original_language=page.language,
            machine_translated=translation is not None,
            updated=page.updated,
            page_version=page.version,
        )
        for index, original, translation in zip(excerpt.lines, originals, translations, strict=True)
    ]


def _notice(inquiry: Inquiry, quotes: Sequence[Quote]) -> str | None:
    language = inquiry.language
    foreign = [q for q in quotes if languages.base(q.original_language) != languages.base(language)]
    sentences = []
    if any(quote.machine_translated for quote in foreign):
        sentences.append(notices.machine_translated_notice(language))
    if untranslated := [quote for quote in foreign if not quote.machine_translated]:
        sentences.append(notices.untranslated_notice(language, untranslated[0].original_language))
    if not all(search.excerpt for search in inquiry.searches):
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
    page = candidate.translation or candidate.page
    return PageLink(path=page.path, title=page.title, url=page.url, language=page.language)

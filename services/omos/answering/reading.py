"""The read stage: which of the retrieved pages answers, and with which lines."""

from dataclasses import replace

from omos import languages
from omos.answering.excerpts import completed
from omos.answering.merit import HIGHEST_CONFIDENCE, LEAST_MERIT, Match
from omos.answering.ports import Candidate, Excerpt, Inquiry, Search
from omos.answering.questions import as_read, bare_question
from omos.domain import Mode, Page
from omos.reader.ports import Document, Reader

_PAGES_READ = 4


def read(inquiry: Inquiry, reader: Reader, mode: Mode) -> Inquiry:
    searches = (
        replace(
            search,
            excerpt=_best_excerpt(search, reader, mode),
            candidates=tuple(map(_without_text, search.candidates)),
        )
        for search in inquiry.searches
    )
    return replace(inquiry, searches=tuple(searches), reader_version=reader.version)


def _best_excerpt(search: Search, reader: Reader, mode: Mode) -> Excerpt | None:
    best = None
    to_beat = LEAST_MERIT[mode]
    for candidate in search.candidates[:_PAGES_READ]:
        page = candidate.translation or candidate.page
        question, language = search.text, search.language
        if search.german and not candidate.translation:
            question, language = search.german, languages.GERMAN
        match = Match(
            retriever_score=candidate.score,
            question_words=len(bare_question(question).split()),
            page_lines=len(page.lines),
            is_across_languages=languages.base(language) != languages.base(page.language),
        )
        if match.merit(HIGHEST_CONFIDENCE) <= to_beat:
            continue
        (reading,) = reader.read(as_read(question), [_document(page)], mode)
        selected = [index - 1 for index in reading.selected if 0 < index <= len(page.lines)]
        lines = completed(page.lines, selected)
        if lines and (merit := match.merit(reading.confidence)) > to_beat:
            best, to_beat = Excerpt(page=page, lines=lines), merit
    return best


def _document(page: Page) -> Document:
    """The keywords come last: they help to judge the page, and fall outside what is quoted."""
    keywords = (page.keywords,) if page.keywords else ()
    return (page.title, *(line.text for line in page.lines), *keywords)


def _without_text(candidate: Candidate) -> Candidate:
    """From here on a candidate is only a link, and its text would only swell the next job."""
    own = candidate.translation and replace(candidate.translation, lines=())
    return replace(candidate, page=replace(candidate.page, lines=()), translation=own)

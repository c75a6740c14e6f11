"""The read stage: which of the retrieved pages answers, and with which lines."""

from dataclasses import dataclass, replace

from scipy.special import logit

from omos.answering.excerpts import completed
from omos.answering.ports import Candidate, Excerpt, Inquiry, Search
from omos.domain import Mode, Page
from omos.reader.ports import Document, Reader

_PAGES_READ = 4
# How much each point that a page trails the retriever's best counts against the reader's log-odds.
_RETRIEVER_WEIGHT = 0.5
_LEAST_MERIT = {Mode.CAUTIOUS: 0.0, Mode.BALANCED: -0.5}
# The reader is never surer than this, so a page far enough behind need not be read.
_HIGHEST_CONFIDENCE = 0.98


@dataclass(frozen=True, slots=True)
class _Finding:
    excerpt: Excerpt
    merit: float


def read(inquiry: Inquiry, reader: Reader, mode: Mode) -> Inquiry:
    searches = (replace(s, excerpt=_best_excerpt(s, reader, mode)) for s in inquiry.searches)
    return replace(inquiry, searches=tuple(searches), reader_version=reader.version)


def _best_excerpt(search: Search, reader: Reader, mode: Mode) -> Excerpt | None:
    best = None
    to_beat = _LEAST_MERIT[mode]
    for candidate in search.candidates[:_PAGES_READ]:
        handicap = _RETRIEVER_WEIGHT * (search.candidates[0].score - candidate.score)
        if logit(_HIGHEST_CONFIDENCE) - handicap <= to_beat:
            break
        finding = _finding(search, candidate, reader, mode)
        if finding and finding.merit - handicap > to_beat:
            best, to_beat = finding.excerpt, finding.merit - handicap
    return best


def _finding(search: Search, candidate: Candidate, reader: Reader, mode: Mode) -> _Finding | None:
    page = candidate.translation or candidate.page
    question = search.text if candidate.translation else search.german or search.text
    (reading,) = reader.read(question, [_document(page)], mode)
    selected = [index - 1 for index in reading.selected if 0 < index <= len(page.lines)]
    if lines := completed(page.lines, selected):
        merit = float(logit(min(reading.confidence, _HIGHEST_CONFIDENCE)))
        return _Finding(Excerpt(page=page, lines=lines), merit)
    return None


def _document(page: Page) -> Document:
    """The keywords come last: they help to judge the page, and fall outside what is quoted."""
    keywords = (page.keywords,) if page.keywords else ()
    return (page.title, *(line.text for line in page.lines), *keywords)

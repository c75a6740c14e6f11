"""The retrieve stage: the pages that might answer, in German and in the asker's language."""

from collections.abc import Collection
from dataclasses import replace

from omos.answering.ports import Candidate, Inquiry, Search
from omos.answering.questions import bare_question, ending, tidied
from omos.domain import Guide
from omos.languages import GERMAN
from omos.retriever.search import Retriever, Wording
from omos.translator.detection import message_language

# The guide is German, so a translation finds more; the original makes up for its slips.
_TRANSLATION_WEIGHT = 2.0


class GuideSearch:
    def __init__(self, retriever: Retriever) -> None:
        self._retriever = retriever

    def replace_guide(self, guide: Guide) -> None:
        self._retriever.replace_guide(guide)

    def search(
        self, region: str, text: str, *, without: Collection[str] = ()
    ) -> tuple[Candidate, ...]:
        """The ten best pages for a counselor's search words."""
        search = self._mended(Search(text=tidied(text)), region, None)
        hits = self._retriever.search(region, _wordings(search), without)
        return tuple(Candidate(page=hit.page, score=hit.score) for hit in hits)

    def retrieve(self, inquiry: Inquiry, without: Collection[str] = ()) -> Inquiry:
        searches = (self._retrieved(search, inquiry, without) for search in inquiry.searches)
        return replace(inquiry, searches=tuple(searches))

    def _retrieved(self, search: Search, inquiry: Inquiry, without: Collection[str]) -> Search:
        region = inquiry.question.region
        search = self._mended(search, region, inquiry.question.ui_language)
        candidates = []
        for hit in self._retriever.search(region, _wordings(search), without):
            own = self._retriever.version_in(hit.page, inquiry.language)
            translation = None if own is hit.page else own
            candidates.append(Candidate(page=hit.page, translation=translation, score=hit.score))
        return replace(search, candidates=tuple(candidates))

    def _mended(self, search: Search, region: str, ui_language: str | None) -> Search:
        language = message_language(search.text, ui_language)
        text = self._retriever.mended(region, search.text, language)
        return replace(search, text=text, language=language)


def _wordings(search: Search) -> list[Wording]:
    whole = [Wording(search.text, search.language)]
    if search.german:
        whole.append(Wording(search.german, GERMAN, _TRANSLATION_WEIGHT))
    cores = [
        replace(each, text=text)
        for each in whole
        for text in (ending(each.text), bare_question(each.text))
        if text
    ]
    return list(dict.fromkeys(whole + cores))

"""Puts held-out messages to a labelled guide with the stages that serve the chat."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random

from omos.answering.fitted_weights import Weighings
from omos.answering.interpreter import Interpreter
from omos.answering.judge import Finding, findings
from omos.answering.ports import Inquiry, Search
from omos.answering.retrieval import GuideSearch
from omos.domain import Guide, Mode, Question
from omos.guide.audiences import Group, statuses
from omos.guide.sections import Section
from omos.inference.embedder import Encoder
from omos.language.tidy_text import tidied
from omos.needs.catalogue import catalogue
from omos.needs.recognition import NoNeed, Recogniser
from omos.needs.sheet import LeadReader, SheetOnDemand
from omos.reader.ports import Document, Reading
from omos.reader.tagger import Tagger
from omos.retriever.search import Retriever
from omos.retriever.stored_vectors import StoredVectors, scratch_database
from omos.training.labels import LabelledPage
from omos.training.relevance import Relevance, relevance
from omos.training.wordings import LabelledMessage

_NOT_IN_ANY_GUIDE = (NoNeed.OFF_TOPIC, NoNeed.OTHER_NEED, NoNeed.OWN_CASE)
_SHARE_WITH_A_STATUS = 0.3


class Models:
    """One folder's networks as they are served. A section is read once for each question."""

    def __init__(self, encoder_base: Path, reader_base: Path, folder: Path) -> None:
        encoder = Encoder(encoder_base, folder)
        self.interpreter = Interpreter(encoder, Recogniser.load(folder, encoder))
        self.vectors = StoredVectors(encoder, scratch_database(folder / "cache"))
        tagger = Tagger(reader_base, folder)
        self.version = tagger.version
        self._read = cache(lambda question, page: tagger.read(question, [page], Mode.BALANCED)[0])

    def read(self, question: str, documents: Sequence[Document], mode: Mode) -> list[Reading]:
        return [self._read(question, tuple(document)) for document in documents]

    def confidences(self, question: str, documents: Sequence[Document]) -> list[float]:
        return [each.confidence for each in self.read(question, documents, Mode.BALANCED)]


@dataclass(frozen=True, slots=True)
class Trial:
    message: LabelledMessage
    # Whether any section of the guide helps.
    is_answerable: bool
    is_personal: bool
    judged: list[tuple[Finding, Relevance]]


class TrialGround:
    """One guide, read by one folder's networks."""

    def __init__(
        self,
        models: Models,
        pages: Sequence[LabelledPage],
        reviewed: Sequence[LabelledPage] = (),
        *,
        is_unseen: bool = False,
    ) -> None:
        self._is_unseen = is_unseen
        self.models = models
        self.labelled = {each.page.path: each for each in (*pages, *reviewed)}
        self.region = pages[0].page.region
        self._of_reviewed = {ask.message: None for each in reviewed for ask in each.asks}

    def guide_search(self, weighings: Weighings) -> GuideSearch:
        retriever = Retriever(self.models.vectors, weighings.ranking)
        pages = {
            path: replace(each.page, region=self.region) for path, each in self.labelled.items()
        }
        retriever.replace_guide(Guide(self.region, pages))
        sheet = SheetOnDemand(
            LeadReader(self.models.confidences, self.models.version, weighings.sheet)
        )
        return GuideSearch(self.models.interpreter, retriever, sheet)

    def messages(self, wordings: Sequence[LabelledMessage], count: int) -> list[LabelledMessage]:
        """Those written for its pages, and this many general ones."""
        asks = (ask.message for each in self.labelled.values() for ask in each.asks)
        own = list(dict.fromkeys(each for each in asks if each.is_held_out or self._is_unseen))
        general = [
            each
            for each in wordings
            if each.is_held_out and (each.label in catalogue() or each.label in _NOT_IN_ANY_GUIDE)
        ]
        Random(self.region).shuffle(general)
        asked = [*own, *general[:count]]
        asked += self._with_statuses(general, wordings)[: round(count * _SHARE_WITH_A_STATUS)]
        return [*dict.fromkeys(asked) | self._of_reviewed]

    def _with_statuses(
        self, messages: Sequence[LabelledMessage], wordings: Sequence[LabelledMessage]
    ) -> list[LabelledMessage]:
        """Where the guide tells statuses apart, the same messages from askers who state one."""
        told_apart: dict[str | None, set[Group]] = defaultdict(set)
        for page in self.labelled.values():
            for need, service in page.services.items():
                audiences = (page.audiences.get(index, ()) for index in service.main)
                told_apart[need].update(*(each for each in audiences if len(each) <= 2))
        random = Random(self.region)
        said = [each for each in wordings if each.label == NoNeed.SITUATION and each.status]
        stated = []
        for message in (each for each in messages if not each.groups):
            for status in sorted(told_apart[message.label] & statuses()):
                own = [s for s in said if (s.language, s.status) == (message.language, status)]
                if own:
                    text = f"{random.choice(own).text} {message.text}"
                    stated.append(replace(message, text=text, groups=(status,)))
        return random.sample(stated, len(stated))

    def relevance(self, path: str, section: Section, message: LabelledMessage) -> Relevance:
        return relevance(self.labelled[path], section, message)

    def trial(self, guides: GuideSearch, message: LabelledMessage) -> Trial:
        question = Question(text=message.text, region=self.region, ui_language=message.language)
        searches = (Search(text=tidied(message.text), language=message.language),)
        inquiry = Inquiry(question=question, language=message.language, searches=searches)
        (search,) = guides.retrieve(inquiry).searches
        places = guides.retriever.index(self.region).places
        is_answerable = any(self.relevance(p.page.path, p.section, message).helps for p in places)
        judged = [
            (each, self.relevance(each.page.path, each.section, message))
            for each in findings(search, self.models, Mode.BALANCED)
        ]
        if message in self._of_reviewed:
            # Nobody has said whether the guide's own pages answer it.
            judged = [pair for pair in judged if pair[0].page.is_reviewed]
        elif message.is_for_one_page and not is_answerable and not search.is_personal:
            # It was written to have no answer in any guide.
            judged = [(each, Relevance()) for each, _ in judged]
        return Trial(message, is_answerable, search.is_easily_misled, judged)

"""All stages in one process."""

from collections.abc import Collection
from dataclasses import dataclass

from omos.answering import delivery, reading, translation
from omos.answering.intake import Intake
from omos.answering.ports import Candidate, Inquiry
from omos.answering.retrieval import GuideSearch
from omos.domain import Guide, Mode, Question, Reply
from omos.reader.ports import Reader
from omos.translator.ports import Translator


@dataclass(frozen=True, slots=True, kw_only=True)
class Pipeline:
    intake: Intake
    translator: Translator
    guides: GuideSearch
    reader: Reader
    mode: Mode

    @property
    def version(self) -> str:
        return self.reader.version

    def triage(self, question: Question) -> Inquiry | Reply:
        return self.intake.triage(question)

    def translate(self, inquiry: Inquiry) -> Inquiry:
        return translation.translate(inquiry, self.translator)

    def retrieve(self, inquiry: Inquiry) -> Inquiry:
        return self.guides.retrieve(inquiry)

    def read(self, inquiry: Inquiry) -> Inquiry:
        return reading.read(inquiry, self.reader, self.mode)

    def deliver(self, inquiry: Inquiry) -> Reply:
        return delivery.deliver(inquiry, self.translator)

    def answer(self, question: Question, *, without: Collection[str] = ()) -> Reply:
        """Run every stage, as if the guide lacked the pages with these paths."""
        inquiry = self.triage(question)
        if isinstance(inquiry, Reply):
            return inquiry
        return self.deliver(self.read(self.guides.retrieve(self.translate(inquiry), without)))

    def search(self, region: str, text: str) -> tuple[Candidate, ...]:
        return self.guides.search(region, text)

    def replace_guide(self, guide: Guide) -> None:
        self.guides.replace_guide(guide)

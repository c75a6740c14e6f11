"""The stages, each done by its part."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from omos.answering import delivery, translation
from omos.answering.conversation import last_reply
from omos.answering.ports import Candidate, Inquiry
from omos.answering.stage_order import run_stages
from omos.domain import Guide, Question, Reply
from omos.translator.ports import Translator

# A worker imports only the parts that it runs.
if TYPE_CHECKING:
    from omos.answering.intake import Intake
    from omos.answering.retrieval import GuideSearch
    from omos.answering.section_reader import SectionReader


@dataclass(frozen=True, slots=True, kw_only=True)
class Pipeline:
    intake: "Intake"
    translator: Translator
    guides: "GuideSearch"
    reader: "SectionReader"

    @property
    def version(self) -> str:
        return self.reader.reader.version

    def triage(self, question: Question) -> Inquiry | Reply:
        return self.intake.triage(question)

    def translate(self, inquiry: Inquiry) -> Inquiry:
        return translation.translate(inquiry, self.translator)

    def retrieve(self, inquiry: Inquiry) -> Inquiry:
        return self.guides.retrieve(inquiry)

    def read(self, inquiry: Inquiry) -> Inquiry:
        return self.reader.read(inquiry)

    def deliver(self, inquiry: Inquiry) -> Reply:
        return delivery.deliver(inquiry, self.translator)

    def answer(self, question: Question, *, without: Collection[str] = ()) -> Reply:
        """Run every stage, as if the guide lacked the pages with these paths."""
        stages = replace(self, guides=replace(self.guides, without=without))
        return last_reply(question, partial(run_stages, stages))

    def search(self, region: str, text: str) -> tuple[Candidate, ...]:
        return self.guides.search(region, text)

    def replace_guide(self, guide: Guide) -> None:
        self.guides.replace_guide(guide)

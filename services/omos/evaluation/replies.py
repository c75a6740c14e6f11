"""Asks the whole pipeline, and keeps what an evaluation needs of its reply."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from omos.domain import About, Guide, OmosError, Outcome, Priority, Question, Reason
from omos.evaluation.gold_pages import german_path
from omos.evaluation.ports import Answerer
from omos.evaluation.result import MarkedLine, ShownPage

# Triage let the message through to the guide.
QUESTION_OUTCOMES = (Outcome.ANSWER, Outcome.NO_ANSWER)


class StageFailedError(OmosError):
    code = "stage_failed"


@dataclass(frozen=True, slots=True, kw_only=True)
class Observation:
    outcome: Outcome
    reason: Reason | None = None
    priority: Priority = Priority.NORMAL
    about: About | None = None
    # The German path of the first page quoted, which is the answer that people read first.
    source: str | None = None
    quotes: tuple[str, ...] = ()
    # The page of each quote, as it was quoted.
    quoted_paths: tuple[str, ...] = ()
    # German paths.
    choices: tuple[str, ...] = ()
    candidates: tuple[str, ...] = ()

    def shown(self) -> tuple[ShownPage, ...]:
        lines = tuple(MarkedLine(text=text, selected=True) for text in self.quotes)
        return (ShownPage(caption=f"Quoted from {self.source}", lines=lines),) if lines else ()


def observe(
    answerer: Answerer,
    guides: Mapping[str, Guide],
    question: Question,
    without: Collection[str] = (),
) -> Observation:
    """Stop at a failed stage: counted as an abstention, an outage would look like caution."""
    reply = answerer.answer(question, without=without)
    if reply.reason is Reason.STAGE_FAILED:
        raise StageFailedError(
            "A stage of the pipeline failed; check the reader and its server, "
            "then run the same command again to resume."
        )
    paths = tuple(quote.path for quote in reply.quotes)
    pages = guides[question.region].pages
    return Observation(
        outcome=reply.outcome,
        reason=reply.reason,
        priority=reply.priority,
        about=reply.about,
        source=next((german_path(pages[p]) if p in pages else p for p in paths), None),
        quotes=tuple(quote.original for quote in reply.quotes),
        quoted_paths=paths,
        choices=tuple(choice.path for choice in reply.choices),
        candidates=reply.candidates,
    )

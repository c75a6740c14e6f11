"""The order of a question's stages, for the chat's jobs and for whoever waits on the line."""

from collections.abc import Callable

from omos.answering.ports import Inquiry, Stages
from omos.domain import Question, Reply


def middle_stages(stages: Stages) -> dict[str, Callable[[Inquiry], Inquiry]]:
    """Those between triage and deliver, in order and by the names of their jobs."""
    return {"translate": stages.translate, "retrieve": stages.retrieve, "read": stages.read}


def run_stages(stages: Stages, question: Question) -> Reply:
    inquiry = stages.triage(question)
    if isinstance(inquiry, Reply):
        return inquiry
    for stage in middle_stages(stages).values():
        inquiry = stage(inquiry)
    return stages.deliver(inquiry)

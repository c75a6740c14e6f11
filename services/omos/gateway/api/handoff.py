"""The ways to a person, and back."""

from typing import Annotated

from fastapi import Path
from pydantic import BaseModel, StrictBool

from omos.chat import buttons
from omos.gateway.api.access import ThisDevice, api_router
from omos.gateway.api.shapes import MAX_SEQUENCE, HandoffView, handoff_view
from omos.gateway.backend import TheBackend

router = api_router("handoff")


class Rating(BaseModel):
    helpful: StrictBool


@router.put("/conversation/messages/{sequence}/rating")
def rate_answer(
    sequence: Annotated[int, Path(ge=1, le=MAX_SEQUENCE)],
    rating: Rating,
    device: ThisDevice,
    backend: TheBackend,
) -> HandoffView:
    """An answer that was not helpful opens a case, where the region has counselors."""
    conversation = device.conversation
    with backend.database.writing() as db:
        buttons.rate_answer(db, conversation.id, sequence, helpful=rating.helpful)
        backend.limits.per_conversation.spend(db, conversation.id)
        return handoff_view(db, conversation.id, conversation.region)


@router.post("/conversation/handoff")
def ask_for_person(device: ThisDevice, backend: TheBackend) -> HandoffView:
    """Open a case unless one is open. Where the region has no counselors, the bot says so."""
    conversation = device.conversation
    with backend.database.writing() as db:
        buttons.ask_for_person(db, conversation.id)
        backend.limits.per_conversation.spend(db, conversation.id)
        return handoff_view(db, conversation.id, conversation.region)


@router.delete("/conversation/handoff")
def withdraw(device: ThisDevice, backend: TheBackend) -> HandoffView:
    """Close the open case, if there is one."""
    conversation = device.conversation
    with backend.database.writing() as db:
        buttons.withdraw(db, conversation.id)
        return handoff_view(db, conversation.id, conversation.region)

"""A newcomer's acceptance of the privacy notice, where the region asks for one.

A message whose wording states an emergency is taken without it, and so is whatever follows while
its case is urgent. For that check, a message has to reach the server before it is refused.
"""

from enum import Enum, auto

from sqlalchemy import Connection, select

from omos.counselor_handoff.cases import open_case_of
from omos.domain import OmosError, Priority
from omos.regions.region_settings import get_region_settings
from omos.store.conversations import Conversation
from omos.store.database import now
from omos.store.tables.regions import consents
from omos.store.upserts import upsert


class Consent(Enum):
    """What comes with a message."""

    UNSTATED = auto()
    GIVEN = auto()
    # The client has a notice of its own, and no way to show ours.
    ELSEWHERE = auto()


class ConsentRequiredError(OmosError):
    code = "consent_required"


def settle_consent(db: Connection, conversation: Conversation, consent: Consent) -> None:
    if consent is Consent.GIVEN:
        record_consent(db, conversation)
    elif consent is Consent.UNSTATED:
        check_consent(db, conversation)


def record_consent(db: Connection, conversation: Conversation) -> None:
    """Keeps the first acceptance, with the address that the notice had then."""
    if notice := get_region_settings(db, conversation.region).privacy_url:
        given = {"conversation_id": conversation.id, "notice_url": str(notice), "given_at": now(db)}
        db.execute(upsert(db, consents).values(given).on_conflict_do_nothing())


def check_consent(db: Connection, conversation: Conversation) -> None:
    if not get_region_settings(db, conversation.region).requires_consent:
        return
    if db.execute(select(consents).filter_by(conversation_id=conversation.id)).first():
        return
    # What follows an emergency, such as an address, seldom states the danger again.
    case = open_case_of(db, conversation.id)
    if not (case and case.priority is Priority.URGENT):
        raise ConsentRequiredError(
            "This region needs its privacy notice to be accepted; show it, and send the message "
            "again with accepts_privacy_notice."
        )

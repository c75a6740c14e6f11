"""Who may read a conversation: the devices that hold one of its tokens."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, delete, func, insert, select

from omos.store.conversations import Conversation, get_conversation, lock_conversation
from omos.store.database import NotFoundError, announce_change, now
from omos.store.revocations import record_deletion
from omos.store.signals import conversation_topic
from omos.store.tables.conversations import devices, transfer_codes
from omos.store.tokens import new_token, token_hash

_TRANSFER_LIFETIME = timedelta(minutes=10)


@dataclass(frozen=True, slots=True)
class Transfer:
    code: str
    expires_at: datetime


def add_device(db: Connection, conversation_id: int, token: str) -> None:
    db.execute(
        insert(devices).values(token_hash=token_hash(token), conversation_id=conversation_id)
    )
    announce_change(db, conversation_topic(conversation_id))


def conversation_for(db: Connection, token: str) -> Conversation | None:
    query = select(devices.c.conversation_id).where(devices.c.token_hash == token_hash(token))
    conversation_id = db.scalar(query)
    return None if conversation_id is None else get_conversation(db, conversation_id)


def count_devices(db: Connection, conversation_id: int) -> int:
    query = select(func.count()).where(devices.c.conversation_id == conversation_id)
    return db.execute(query).scalar_one()


def sign_out_other_devices(db: Connection, conversation_id: int, token: str) -> None:
    lock_conversation(db, conversation_id)
    _revoke_transfer(db, conversation_id)
    others = devices.c.conversation_id == conversation_id, devices.c.token_hash != token_hash(token)
    record_deletion(db, devices, *others)
    db.execute(delete(devices).where(*others))
    announce_change(db, conversation_topic(conversation_id))


def offer_transfer(db: Connection, conversation_id: int) -> Transfer:
    """A code that lets one more device in. It replaces the code before it."""
    lock_conversation(db, conversation_id)
    get_conversation(db, conversation_id)
    _revoke_transfer(db, conversation_id)
    transfer = Transfer(new_token(), now(db) + _TRANSFER_LIFETIME)
    db.execute(
        insert(transfer_codes).values(
            code_hash=token_hash(transfer.code),
            conversation_id=conversation_id,
            expires_at=transfer.expires_at,
        )
    )
    return transfer


def redeem_transfer(db: Connection, code: str) -> tuple[Conversation, str]:
    """Spend the code on a token of the new device's own."""
    is_valid = (
        transfer_codes.c.code_hash == token_hash(code),
        transfer_codes.c.expires_at > now(db),
    )
    conversation_id = db.scalar(select(transfer_codes.c.conversation_id).where(*is_valid))
    if conversation_id is not None:
        lock_conversation(db, conversation_id)
        if db.execute(delete(transfer_codes).where(*is_valid)).rowcount == 1:
            token = new_token()
            add_device(db, conversation_id, token)
            return get_conversation(db, conversation_id), token
    raise NotFoundError("This link is used up or too old; make a new one on your other device.")


def _revoke_transfer(db: Connection, conversation_id: int) -> None:
    db.execute(delete(transfer_codes).where(transfer_codes.c.conversation_id == conversation_id))

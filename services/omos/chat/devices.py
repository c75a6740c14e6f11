"""Who may read a conversation: the devices that hold one of its tokens.

Signing other devices out also deletes the codes and the mail address, since someone else may have
set them up.
"""

import secrets
import string
import textwrap
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, bindparam, delete, func, insert, select

from omos.chat.mail_requests import end_mail_request
from omos.store.conversations import Conversation, get_conversation, lock_conversation
from omos.store.database import NotFoundError, announce_change, now
from omos.store.revocations import record_deletion
from omos.store.signals import conversation_topic
from omos.store.tables.conversations import conversations, devices, return_codes, transfer_codes
from omos.store.tokens import new_token, token_hash, typed_digits

_TRANSFER_LIFETIME = timedelta(minutes=10)
# Digits, which people can copy whatever script they read. Twenty of them are 66 bits.
_RETURN_CODE_DIGITS = 20
_OPENED_BY = (
    select(conversations).join(devices).where(devices.c.token_hash == bindparam("token_hash"))
)
_RETURN_CODE = select(return_codes).filter_by(conversation_id=bindparam("conversation"))
_DEVICE_COUNT = select(func.count()).where(devices.c.conversation_id == bindparam("conversation"))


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
    row = db.execute(_OPENED_BY, {"token_hash": token_hash(token)}).first()
    return Conversation(**row._mapping) if row else None


def count_devices(db: Connection, conversation_id: int) -> int:
    return db.execute(_DEVICE_COUNT, {"conversation": conversation_id}).scalar_one()


def sign_out_other_devices(db: Connection, conversation_id: int, token: str) -> None:
    """Also ends the codes and the mails, which whoever held another device could have set up."""
    lock_conversation(db, conversation_id)
    _revoke_transfer(db, conversation_id)
    revoke_return_code(db, conversation_id)
    end_mail_request(db, conversation_id)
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


def issue_return_code(db: Connection, conversation_id: int) -> str:
    """A code to write down, which works until the conversation ends. It replaces the last one."""
    revoke_return_code(db, conversation_id)
    get_conversation(db, conversation_id)
    digits = "".join(secrets.choice(string.digits) for _ in range(_RETURN_CODE_DIGITS))
    db.execute(
        insert(return_codes).values(code_hash=token_hash(digits), conversation_id=conversation_id)
    )
    return "-".join(textwrap.wrap(digits, 4))


def revoke_return_code(db: Connection, conversation_id: int) -> None:
    lock_conversation(db, conversation_id)
    is_its = return_codes.c.conversation_id == conversation_id
    record_deletion(db, return_codes, is_its)
    db.execute(delete(return_codes).where(is_its))
    announce_change(db, conversation_topic(conversation_id))


def has_return_code(db: Connection, conversation_id: int) -> bool:
    return db.execute(_RETURN_CODE, {"conversation": conversation_id}).first() is not None


def redeem_code(db: Connection, code: str) -> tuple[Conversation, str]:
    """Exchange a code of either kind for a token of the new device's own."""
    conversation_id = _spend_transfer(db, code) or _opened_by_return_code(db, code)
    if conversation_id is None:
        raise NotFoundError("This code is wrong, used up or too old; check it or make a new one.")
    token = new_token()
    add_device(db, conversation_id, token)
    return get_conversation(db, conversation_id), token


def _spend_transfer(db: Connection, code: str) -> int | None:
    is_valid = (
        transfer_codes.c.code_hash == token_hash(code),
        transfer_codes.c.expires_at > now(db),
    )
    conversation_id: int | None = db.scalar(
        select(transfer_codes.c.conversation_id).where(*is_valid)
    )
    if conversation_id is None:
        return None
    lock_conversation(db, conversation_id)
    is_spent_here = db.execute(delete(transfer_codes).where(*is_valid)).rowcount == 1
    return conversation_id if is_spent_here else None


def _opened_by_return_code(db: Connection, code: str) -> int | None:
    opened = select(return_codes.c.conversation_id).filter_by(
        code_hash=token_hash(typed_digits(code))
    )
    if (conversation_id := db.scalar(opened)) is None:
        return None
    lock_conversation(db, conversation_id)
    # It may have been revoked while this waited for its turn.
    return int(conversation_id) if db.scalar(opened) == conversation_id else None


def _revoke_transfer(db: Connection, conversation_id: int) -> None:
    db.execute(delete(transfer_codes).where(transfer_codes.c.conversation_id == conversation_id))

"""A newcomer's wish for a mail when a counselor has replied.

The address may be a stranger's, so it counts only once the code that was mailed to it has been
typed into the chat. The mailbox may be watched, so nothing that is mailed opens the chat.

Beyond a mailbox's limit, the page acts as if it had sent a code, so that nobody can find out who
uses the chat. On SQLite, a restart begins that count anew and ends a block.
"""

import hmac
import secrets
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import ColumnElement, Connection, bindparam, delete, insert, select, update

from omos.chat.newcomer_mails import send_code
from omos.store.conversations import get_conversation, lock_conversation
from omos.store.database import announce_change, now
from omos.store.rate_limits import RateLimit, keyed_hash
from omos.store.signals import conversation_topic
from omos.store.tables.conversations import mail_requests
from omos.store.tokens import new_token, typed_digits

# Long enough for a mail server that turns the first attempt away.
_CODE_LIFETIME = timedelta(hours=1)
_CODE_TRIES = 5
_DAY = timedelta(days=1)
_PER_CONVERSATION = RateLimit("codes of a conversation", 3, _DAY, counts_tokens=True)
_PER_CLIENT = RateLimit("codes of a client", 30, timedelta(hours=1))
# A flood would get the sender blocked, on whom the counselors' alarms depend too.
_IN_ALL = RateLimit("codes in all", 500, _DAY, counts_tokens=True)
_PER_MAILBOX = RateLimit("codes to a mailbox", 5, timedelta(days=30))
_ANY_REQUEST = select(mail_requests).filter_by(conversation_id=bindparam("conversation"))


@dataclass(frozen=True, slots=True, kw_only=True)
class MailRequest:
    # Enough to recognise one's own, and too little for someone who picks up the phone.
    masked_address: str
    confirmed: bool


def request_mails(db: Connection, conversation_id: int, address: str, client: str) -> None:
    """Mail a code to the address, which takes the place of any earlier one."""
    end_mail_request(db, conversation_id)
    conversation = get_conversation(db, conversation_id)
    _PER_CONVERSATION.spend(db, conversation_id)
    _PER_CLIENT.spend(db, client)
    _IN_ALL.spend(db, "")
    token, stop_key = new_token(), keyed_hash(db, f"mailbox:{_mailbox(address)}")[:32]
    db.execute(
        insert(mail_requests)
        .values(token=token, conversation_id=conversation_id, address=address, stop_key=stop_key)
        .values(code=f"{secrets.randbelow(10**6):06}", code_expires_at=now(db) + _CODE_LIFETIME)
        .values(wrong_codes=0, known_sequence=conversation.last_sequence)
    )
    # A refusal would tell whoever types an address that its owner has used this chat.
    if _PER_MAILBOX.allows(db, stop_key):
        send_code(db, conversation_id, token)


def confirm_address(db: Connection, conversation_id: int, typed: str) -> bool:
    """Whether the address is confirmed now. Commit in either case, so that a wrong code counts."""
    lock_conversation(db, conversation_id)
    request = db.execute(select(mail_requests).where(*_in_force(db, conversation_id))).first()
    if request is None or request.code is None:
        return request is not None
    change = update(mail_requests).filter_by(token=request.token)
    announce_change(db, conversation_topic(conversation_id))
    if hmac.compare_digest(request.code, typed_digits(typed)):
        db.execute(change.values(code=None, code_expires_at=None))
        return True
    db.execute(change.values(wrong_codes=request.wrong_codes + 1))
    return False


def mail_request_of(db: Connection, conversation_id: int) -> MailRequest | None:
    # Each read of a chat asks, and few have one.
    if db.execute(_ANY_REQUEST, {"conversation": conversation_id}).first() is None:
        return None
    request = db.execute(select(mail_requests).where(*_in_force(db, conversation_id))).first()
    if request is None:
        return None
    name, _, domain = request.address.partition("@")
    return MailRequest(masked_address=f"{name[0]}•••@{domain}", confirmed=request.code is None)


def note_seen(db: Connection, conversation_id: int, sequence: int) -> None:
    """No mail is due for what the newcomer has had before their eyes."""
    lock_conversation(db, conversation_id)
    seen = min(sequence, get_conversation(db, conversation_id).last_sequence)
    db.execute(
        update(mail_requests)
        .filter_by(conversation_id=conversation_id)
        .where(mail_requests.c.known_sequence <= seen)
        .values(known_sequence=seen, mailed_at=None)
    )


def end_mail_request(db: Connection, conversation_id: int) -> None:
    lock_conversation(db, conversation_id)
    db.execute(delete(mail_requests).filter_by(conversation_id=conversation_id))
    announce_change(db, conversation_topic(conversation_id))


def stop_mails(db: Connection, stop_key: str) -> None:
    """For whoever holds a mail: end every request for their mailbox, and take no new one."""
    requests = select(mail_requests.c.conversation_id).filter_by(stop_key=stop_key)
    for conversation_id in db.scalars(requests.order_by(mail_requests.c.conversation_id)).all():
        end_mail_request(db, conversation_id)
    _PER_MAILBOX.forgive(db, stop_key)
    for _ in range(_PER_MAILBOX.uses):
        _PER_MAILBOX.spend(db, stop_key)


def forget_unconfirmed_addresses(db: Connection) -> None:
    db.execute(delete(mail_requests).where(_has_lapsed(db)))


def _in_force(db: Connection, conversation_id: int) -> tuple[ColumnElement[bool], ...]:
    return mail_requests.c.conversation_id == conversation_id, ~_has_lapsed(db)


def _has_lapsed(db: Connection) -> ColumnElement[bool]:
    is_too_late = mail_requests.c.code_expires_at <= now(db)
    is_guessed_at = mail_requests.c.wrong_codes >= _CODE_TRIES
    return mail_requests.c.code.is_not(None) & (is_too_late | is_guessed_at)


def _mailbox(address: str) -> str:
    """Providers deliver many spellings to one mailbox, which must not multiply its limit."""
    name, _, domain = address.lower().partition("@")
    return f"{name.partition('+')[0].replace('.', '')}@{domain}"

"""The two mails that a newcomer can get: a code, and the word that there is a reply.

Someone else may read them. So they name no service, region or person, and do not link to the
chat, which would open at a tap on a phone that remembers it.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from uuid import uuid4

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, exists, or_, select, update

from omos.domain import OmosError
from omos.jobs import job_queue
from omos.jobs.work import Finish, Handler, Job
from omos.language.catalogues import SOURCE_LANGUAGE, catalogue
from omos.language.languages import GERMAN
from omos.regions.notification_channels import Mail
from omos.regions.notifications import NOTIFY, RecipientRefusedError
from omos.store.conversations import Author, get_conversation, lock_conversation
from omos.store.database import Database, now
from omos.store.rate_limits import RateLimit
from omos.store.tables.conversations import conversations, mail_requests, messages

# Behind the counselors' notifications, which may be about an emergency.
MAIL_NEWCOMER = replace(NOTIFY, name="mail_newcomer", priority=2)

# Someone who is in the chat sees the reply there, and needs no mail.
_UNSEEN_FOR = timedelta(minutes=5)
_DAY = timedelta(days=1)
_PER_CONVERSATION = RateLimit("reply mails", 3, _DAY, counts_tokens=True)

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True, kw_only=True)
class _Order:
    """A job's payload. The address is looked up at each attempt, so that a stop holds at once."""

    id: str
    request_token: str
    is_code: bool


_ORDER = TypeAdapter(_Order)


def send_code(db: Connection, conversation_id: int, request_token: str) -> None:
    _enqueue(db, conversation_id, request_token, is_code=True)


def announce_replies(database: Database) -> None:
    """One mail for all unseen replies. The next waits until the newcomer was back, or a day."""
    with database.reading() as db:
        due = db.scalars(select(mail_requests.c.conversation_id).where(*_is_due(db))).all()
    for conversation_id in due:
        with database.writing() as db:
            lock_conversation(db, conversation_id)
            request = select(mail_requests.c.token).filter_by(conversation_id=conversation_id)
            token = db.scalar(request.where(*_is_due(db)))
            if token and _PER_CONVERSATION.allows(db, conversation_id):
                last = get_conversation(db, conversation_id).last_sequence
                told = update(mail_requests).filter_by(token=token)
                db.execute(told.values(known_sequence=last, mailed_at=now(db)))
                _enqueue(db, conversation_id, token, is_code=False)


def newcomer_mail_handler(
    database: Database, post: Callable[[Mail], None], stop_link: Callable[[str], str]
) -> Handler:
    def send(job: Job) -> Finish:
        order = _ORDER.validate_json(job.payload)
        cause = mail_requests.c.code if order.is_code else mail_requests.c.mailed_at
        with database.reading() as db:
            request = db.execute(
                select(mail_requests, conversations.c.language)
                .join(conversations)
                .where(mail_requests.c.token == order.request_token, cause.is_not(None))
            ).first()
        if request:
            link, language = stop_link(request.stop_key), request.language or SOURCE_LANGUAGE
            subject, paragraphs = (
                _code_wording(language, request.code) if order.is_code else _reply_wording(language)
            )
            body = "\n\n".join([*paragraphs, link])
            letter = Mail(
                id=order.id, recipient=request.address, subject=subject, body=body, stop_link=link
            )
            _post(letter, post)
        return lambda db: None

    return Handler(MAIL_NEWCOMER, send)


def _is_due(db: Connection) -> tuple[ColumnElement[bool], ...]:
    has_unseen_reply = exists().where(
        messages.c.conversation_id == mail_requests.c.conversation_id,
        messages.c.sequence > mail_requests.c.known_sequence,
        messages.c.author == Author.COUNSELOR,
        messages.c.created_at <= now(db) - _UNSEEN_FOR,
    )
    mailed_at = mail_requests.c.mailed_at
    is_rested = or_(mailed_at.is_(None), mailed_at <= now(db) - _DAY)
    return mail_requests.c.code.is_(None), is_rested, has_unseen_reply


def _enqueue(db: Connection, conversation_id: int, request_token: str, *, is_code: bool) -> None:
    order = _Order(id=uuid4().hex, request_token=request_token, is_code=is_code)
    payload = _ORDER.dump_json(order).decode()
    job_queue.enqueue(db, MAIL_NEWCOMER, payload, conversation_id=conversation_id)


def _reply_wording(language: str) -> tuple[str, list[str]]:
    _ = catalogue("chat", language).gettext
    news = _("There is a reply for you. You find it on the page where you wrote.")
    return _("There is a reply"), [news, _("To get no more of these e-mails:")]


def _code_wording(language: str, code: str) -> tuple[str, list[str]]:
    uses, stops = [], []
    # A stranger may not read the language of whoever typed their address.
    for texts in dict.fromkeys((catalogue("chat", language), catalogue("chat", GERMAN))):
        _ = texts.gettext
        uses.append(
            _(
                "Enter this code on the page where you asked for it. "
                "If that was not you, do nothing."
            )
        )
        stops.append(_("To get no more of these e-mails:"))
    return catalogue("chat", language).gettext("Your code"), [code, *uses, "\n".join(stops)]


def _post(letter: Mail, post: Callable[[Mail], None]) -> None:
    try:
        post(letter)
    except OmosError as error:
        logger.warning("A mail to a newcomer was not sent: %s", error)
        # Anyone can type an address that does not exist, and that must not raise an alert.
        if not isinstance(error, RecipientRefusedError):
            raise

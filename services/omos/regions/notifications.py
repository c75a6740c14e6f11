"""Tells a region's staff that something waits. A notification has a link and nobody's words."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Protocol
from uuid import uuid4

from pydantic import TypeAdapter
from sqlalchemy import Connection, select

from omos.domain import InputError, OmosError, Priority
from omos.jobs import job_queue
from omos.jobs.work import Finish, Handler, Job, Stage
from omos.regions.deliveries import Delivery, Result, Way, record_delivery
from omos.regions.names import stored_name
from omos.regions.region_settings import NotifyAbout, RegionSettings, get_region_settings
from omos.remote import Fault, RemoteError
from omos.staff.accounts import Account, list_accounts
from omos.staff.audit import record_action
from omos.store.database import Database, now
from omos.store.rate_limits import RateLimit
from omos.store.signals import Service
from omos.store.tables.cases import cases

# The pauses between ten attempts add up to about forty minutes.
NOTIFY = Stage("notify", Service.HANDOFF, max_attempts=10)
_NOTIFY_FIRST = replace(NOTIFY, priority=0)
_NOTIFY_ONCE = replace(NOTIFY, max_attempts=1)
_TESTS = RateLimit("test notifications", 10, timedelta(hours=1), counts_tokens=True)


class RecipientRefusedError(OmosError):
    """The mail server has turned the address down for good."""


class _NotSetUpError(OmosError):
    pass


@dataclass(frozen=True, slots=True, kw_only=True)
class Notification:
    # The same in every attempt, so that a receiver can drop repeats.
    id: str
    # None for a test, and for a mail about an outdated guide.
    case_id: int | None
    region: str
    region_name: str
    urgent: bool
    high_stakes: bool = False
    is_test: bool = False
    way: Way
    # The e-mail address, for a mail.
    recipient: str = ""


class Channel(Protocol):
    def send(self, notification: Notification) -> None:
        """Deliver the notification, or raise."""


_NOTIFICATION = TypeAdapter(Notification)

logger = logging.getLogger(__name__)


def receivers_of(settings: RegionSettings, *more_addresses: str) -> list[tuple[Way, str]]:
    addresses = dict.fromkeys((*settings.notify_emails, *more_addresses))
    webhook = [(Way.WEBHOOK, "")] if settings.notify_webhook else []
    return [*((Way.MAIL, address) for address in addresses), *webhook]


def notify_staff(
    db: Connection,
    case_id: int,
    conversation_id: int,
    region: str,
    priority: Priority,
    holder_id: int | None,
) -> None:
    """Add a job for each receiver, so that one's failure makes no other hear twice."""
    settings = get_region_settings(db, region)
    if settings.notify_about is NotifyAbout.URGENT and priority is Priority.NORMAL:
        return
    holders: list[str] = []
    # A region that names no address may have no mail server.
    if settings.notify_emails and holder_id:
        found = (each for each in list_accounts(db) if each.id == holder_id)
        holders = [each.email for each in found if each.may_counsel(region)]
    for way, recipient in receivers_of(settings, *holders):
        notification = Notification(
            id=uuid4().hex,
            case_id=case_id,
            region=region,
            region_name=stored_name(db, region),
            urgent=priority is Priority.URGENT,
            high_stakes=priority is Priority.HIGH,
            way=way,
            recipient=recipient,
        )
        payload = _NOTIFICATION.dump_json(notification).decode()
        stage = NOTIFY if priority is Priority.NORMAL else _NOTIFY_FIRST
        job_queue.enqueue(db, stage, payload, conversation_id=conversation_id)


def notify_of_guide(db: Connection, region: str, region_name: str, recipient: str) -> None:
    notification = Notification(
        id=uuid4().hex,
        case_id=None,
        region=region,
        region_name=region_name,
        urgent=False,
        way=Way.MAIL,
        recipient=recipient,
    )
    job_queue.enqueue(db, NOTIFY, _NOTIFICATION.dump_json(notification).decode())


def trial_notifications(db: Connection, region: str, ways: Collection[Way]) -> list[Notification]:
    """A test for each receiver that the region has named, and for nobody else."""
    settings = get_region_settings(db, region)
    return [
        Notification(
            id=uuid4().hex,
            case_id=None,
            region=region,
            region_name=stored_name(db, region),
            urgent=False,
            is_test=True,
            way=way,
            recipient=recipient,
        )
        for way, recipient in receivers_of(settings)
        if way in ways
    ]


def queue_tests(db: Connection, admin: Account, region: str, way: Way) -> None:
    """They take the way of a real notification, through a worker. Raises RateLimitedError."""
    tests = trial_notifications(db, region, [way])
    if not tests:
        raise InputError("The region has named no such receiver; do that in its settings first.")
    _TESTS.spend(db, (region, way))
    for test in tests:
        _record(db, test, Result.WAITING, attempts=0)
        job_queue.enqueue(db, _NOTIFY_ONCE, _NOTIFICATION.dump_json(test).decode())
    record_action(db, admin.id, "sent_test", region=region)


def notification_handler(database: Database, channels: Mapping[Way, Channel]) -> Handler:
    def send(job: Job) -> Finish:
        notification = _NOTIFICATION.validate_json(job.payload)
        is_open = cases.c.id == notification.case_id, cases.c.closed_at.is_(None)
        with database.reading() as db:
            still_matters = db.execute(select(cases.c.id).where(*is_open)).first()
        if still_matters or notification.case_id is None:
            error = deliver(database, channels, notification, job.attempt)
            # A failed test is on its admin's page, and must not set off the operator's alert.
            if error and not notification.is_test:
                raise error
        return lambda db: None

    return Handler(NOTIFY, send)


def deliver(
    database: Database,
    channels: Mapping[Way, Channel],
    notification: Notification,
    attempt: int = 1,
) -> Exception | None:
    """Send it once, record how that went, and return what went wrong."""
    failure = None
    try:
        if notification.way not in channels:
            raise _NotSetUpError(
                f"The region {notification.region} asks for a {notification.way}, which is not "
                "set up; set OMOS_SMTP_HOST or OMOS_WEBHOOK_URL."
            )
        channels[notification.way].send(notification)
    except Exception as error:
        failure = error
        if isinstance(error, OmosError):
            # The log drops the text of exceptions, but this one is our own and names the remedy.
            logger.warning("A notification was not sent: %s", error)
    with database.writing() as db:
        _record(db, notification, _result_of(failure), attempt)
    return failure


def _result_of(error: Exception | None) -> Result:
    match error:
        case None:
            return Result.DELIVERED
        case _NotSetUpError():
            return Result.NOT_SET_UP
        case RecipientRefusedError():
            return Result.ADDRESS_REFUSED
        case RemoteError(fault=Fault.UNREACHABLE | Fault.TIMEOUT):
            return Result.UNREACHABLE
        case RemoteError(fault=Fault.UNAUTHORIZED):
            return Result.UNAUTHORIZED
    return Result.FAILED


def _record(db: Connection, notification: Notification, result: Result, attempts: int) -> None:
    delivery = Delivery(
        notification=notification.id,
        region=notification.region,
        way=notification.way,
        recipient=notification.recipient,
        case_id=notification.case_id,
        is_test=notification.is_test,
        result=result,
        attempts=attempts,
        changed_at=now(db),
    )
    record_delivery(db, delivery)

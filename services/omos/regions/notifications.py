"""Tells a region's staff that something waits. A notification has a link and nobody's words."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Protocol
from uuid import uuid4

from pydantic import TypeAdapter
from sqlalchemy import Connection, select

from omos.domain import OmosError, Priority
from omos.jobs import job_queue
from omos.jobs.work import Finish, Handler, Job, Stage
from omos.regions.region_settings import NotifyAbout, get_region_settings
from omos.staff.accounts import list_accounts
from omos.store.database import Database
from omos.store.signals import Service
from omos.store.tables.cases import cases

# The pauses between ten attempts add up to about forty minutes.
NOTIFY = Stage("notify", Service.HANDOFF, max_attempts=10)
_NOTIFY_FIRST = replace(NOTIFY, priority=0)


class Way(StrEnum):
    MAIL = "mail"
    WEBHOOK = "webhook"


@dataclass(frozen=True, slots=True, kw_only=True)
class Notification:
    # The same in every attempt, so that a receiver can drop repeats.
    id: str
    # None for a mail about an outdated guide.
    case_id: int | None
    region: str
    region_name: str
    urgent: bool
    high_stakes: bool = False
    way: Way
    # The e-mail address, for a mail.
    recipient: str = ""


class Channel(Protocol):
    def send(self, notification: Notification) -> None:
        """Deliver the notification, or raise."""


_NOTIFICATION = TypeAdapter(Notification)

logger = logging.getLogger(__name__)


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
    addresses = list(settings.notify_emails)
    # A region that names no address may have no mail server.
    if addresses and holder_id:
        holders = (each for each in list_accounts(db) if each.id == holder_id)
        addresses += [each.email for each in holders if each.may_counsel(region)]
    receivers = [(Way.MAIL, address) for address in dict.fromkeys(addresses)]
    if settings.notify_webhook:
        receivers.append((Way.WEBHOOK, ""))
    for way, recipient in receivers:
        notification = Notification(
            id=uuid4().hex,
            case_id=case_id,
            region=region,
            region_name=settings.display_name(region),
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


def notification_handler(database: Database, channels: Mapping[Way, Channel]) -> Handler:
    def send(job: Job) -> Finish:
        notification = _NOTIFICATION.validate_json(job.payload)
        is_open = cases.c.id == notification.case_id, cases.c.closed_at.is_(None)
        with database.reading() as db:
            still_matters = db.execute(select(cases.c.id).where(*is_open)).first()
        if still_matters or notification.case_id is None:
            _send(notification, channels)
        return lambda db: None

    return Handler(NOTIFY, send)


def _send(notification: Notification, channels: Mapping[Way, Channel]) -> None:
    try:
        if notification.way not in channels:
            raise OmosError(
                f"The region {notification.region} asks for a {notification.way}, which is not "
                "set up; set OMOS_SMTP_HOST or OMOS_WEBHOOK_URL."
            )
        channels[notification.way].send(notification)
    except OmosError as error:
        # The log drops the text of exceptions, but this one is our own and names the remedy.
        logger.warning("A notification was not sent: %s", error)
        raise

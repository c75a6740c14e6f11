"""The two ways by which a notification leaves OMoS: SMTP and a signed webhook."""

import hmac
import json
import smtplib
import ssl
from collections.abc import Callable
from dataclasses import dataclass, field
from email.message import EmailMessage
from email.policy import default as default_policy
from email.utils import format_datetime
from functools import partial

from omos.language.catalogues import catalogue
from omos.language.languages import GERMAN
from omos.regions.notifications import Notification, RecipientRefusedError
from omos.remote import Fault, RemoteError, call_within, fault_of_status
from omos.settings.notifications import NotificationSettings
from omos.store.database import Clock

_TIMEOUT_SECONDS = 20
_MAIL_SERVER = "The mail server"
_WEBHOOK = "The webhook"

# From a case's id to the address of its page; with none, to the inbox.
CaseLink = Callable[[int | None], str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Mail:
    # The same in every attempt, so that a receiver can drop repeats.
    id: str
    recipient: str = field(repr=False)
    subject: str
    body: str = field(repr=False)
    is_pressing: bool = False
    # A POST to it stops such mails, as mail programs expect of their own button.
    stop_link: str | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class MailChannel:
    host: str
    sender: str
    settings: NotificationSettings = field(repr=False)
    link: CaseLink
    clock: Clock

    def send(self, notification: Notification) -> None:
        self.post(self._letter(notification))

    def post(self, letter: Mail) -> None:
        call_within(_TIMEOUT_SECONDS, _MAIL_SERVER, partial(self._submit, self._mail(letter)))

    def _letter(self, notification: Notification) -> Mail:
        headline = _headline(notification)
        _ = catalogue("region", GERMAN).gettext
        note = _("Sign in to read the case. For privacy, this e-mail holds none of its messages.")
        if notification.is_test:
            note = _("An admin has tested the notifications. There is nothing for you to do.")
        elif notification.case_id is None:
            note = _(
                "OMoS stops quoting a guide 90 days after its last update. "
                "Ask the operator of this server to look into it."
            )
        return Mail(
            id=notification.id,
            recipient=notification.recipient,
            subject=headline,
            body=f"{headline}\n\n{self.link(notification.case_id)}\n\n{note}\n",
            is_pressing=notification.urgent or notification.high_stakes,
        )

    def _mail(self, letter: Mail) -> EmailMessage:
        # Folded at the usual 78 characters, a long link in a header would be encoded and lost.
        mail = EmailMessage(default_policy.clone(refold_source="none"))
        mail["From"] = self.sender
        mail["To"] = letter.recipient
        mail["Subject"] = letter.subject
        mail["Date"] = format_datetime(self.clock())
        mail["Message-ID"] = f"<{letter.id}@{self.sender.partition('@')[2]}>"
        mail["Auto-Submitted"] = "auto-generated"
        if letter.is_pressing:
            mail["Importance"] = "high"
        if letter.stop_link:
            mail.set_raw("List-Unsubscribe", f"<{letter.stop_link}>")
            mail["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        mail.set_content(letter.body, cte="quoted-printable")
        return mail

    def _submit(self, mail: EmailMessage) -> None:
        settings = self.settings
        try:
            with self._connect() as server:
                if settings.smtp_security == "starttls":
                    server.starttls(context=ssl.create_default_context())
                if settings.smtp_user and settings.smtp_password:
                    server.login(settings.smtp_user, settings.smtp_password.get_secret_value())
                server.send_message(mail)
        except smtplib.SMTPAuthenticationError:
            raise RemoteError(_MAIL_SERVER, Fault.UNAUTHORIZED) from None
        except smtplib.SMTPRecipientsRefused as refusal:
            if all(status >= 500 for status, _ in refusal.recipients.values()):
                raise RecipientRefusedError(
                    "The mail server refused the address; if it exists, look at that server's log."
                ) from None
            raise RemoteError(_MAIL_SERVER, Fault.BROKEN) from None
        except smtplib.SMTPException:
            raise RemoteError(_MAIL_SERVER, Fault.BROKEN) from None
        except OSError:
            raise RemoteError(_MAIL_SERVER, Fault.UNREACHABLE) from None

    def _connect(self) -> smtplib.SMTP:
        connect: Callable[..., smtplib.SMTP] = smtplib.SMTP
        if self.settings.smtp_security == "tls":
            connect = partial(smtplib.SMTP_SSL, context=ssl.create_default_context())
        return connect(self.host, self.settings.smtp_port, timeout=_TIMEOUT_SECONDS)


@dataclass(frozen=True, slots=True, kw_only=True)
class WebhookChannel:
    url: str = field(repr=False)
    secret: str = field(repr=False)
    link: CaseLink
    clock: Clock

    def send(self, notification: Notification) -> None:
        link = self.link(notification.case_id)
        event = {
            "id": notification.id,
            "event": _event_name(notification),
            "region": notification.region,
            "case": notification.case_id,
            "url": link,
        }
        call_within(_TIMEOUT_SECONDS, _WEBHOOK, partial(self._post, json.dumps(event).encode()))

    def _post(self, body: bytes) -> None:
        import httpx

        # The time is signed too, so that a recorded call cannot be played again later.
        timestamp = str(int(self.clock().timestamp()))
        digest = hmac.digest(self.secret.encode(), f"{timestamp}.".encode() + body, "sha256")
        headers = {
            "Content-Type": "application/json",
            "OMoS-Timestamp": timestamp,
            "OMoS-Signature": f"sha256={digest.hex()}",
        }
        try:
            response = httpx.post(self.url, content=body, headers=headers, timeout=_TIMEOUT_SECONDS)
        except httpx.HTTPError:
            raise RemoteError(_WEBHOOK, Fault.UNREACHABLE) from None
        if not response.is_success:
            raise RemoteError(_WEBHOOK, fault_of_status(response.status_code))


def _event_name(notification: Notification) -> str:
    if notification.is_test:
        return "test"
    if notification.urgent:
        return "case.urgent"
    return "case.high" if notification.high_stakes else "case.new"


def _headline(notification: Notification) -> str:
    _ = catalogue("region", GERMAN).gettext
    if notification.is_test:
        wording = _("Test: notifications for %(region)s reach you")
    elif notification.case_id is None:
        wording = _("The guide of %(region)s is no longer being updated")
    elif notification.urgent:
        wording = _("URGENT: case %(case)s in %(region)s needs a person now")
    elif notification.high_stakes:
        wording = _("High stakes: case %(case)s in %(region)s needs a person soon")
    else:
        wording = _("Case %(case)s is waiting in %(region)s")
    region = " ".join(notification.region_name.split())
    return wording % {"case": notification.case_id, "region": region}

import hmac
import ssl
import subprocess
from datetime import timedelta

import pytest
from prometheus_client import REGISTRY

from omos.counselor_handoff import desk
from omos.counselor_handoff.cases import Ending
from omos.domain import Guide, InputError
from omos.guide.storage.paths import record_paths
from omos.guide.storage.snapshots import Source, pack, store_guide
from omos.regions.guide_warnings import mail_guide_warnings
from omos.regions.region_settings import RegionSettings, save_region_settings
from omos.settings import load_settings
from tests.support.chat import add_account
from tests.support.loopback import Response, loopback_server
from tests.support.mail import running_mail_server
from tests.support.needs import program
from tests.support.stages import ANSWERED, GUIDES, HIGH_STAKES, PLAIN_EMERGENCY, REGION, UNANSWERED

SECRET = "a sample secret"
TEAM = "team@example.org"


@pytest.fixture(scope="module")
def mail_server():
    with running_mail_server() as server:
        yield server


@pytest.fixture
def mails(mail_server):
    mail_server.handler.mails.clear()
    return mail_server.handler.mails


@pytest.fixture
def statuses():
    """What the webhook answers in turn, before it answers 204."""
    return []


@pytest.fixture
def webhook(statuses):
    with loopback_server(lambda _: Response(status=statuses.pop(0) if statuses else 204)) as server:
        yield server


@pytest.fixture
def security():
    return "none"


@pytest.fixture(autouse=True)
def _operator(monkeypatch, mail_server, webhook, security):
    values = {
        "PUBLIC_URL": "https://omos.example.org",
        "SMTP_HOST": "127.0.0.1",
        "SMTP_PORT": str(mail_server.port),
        "SMTP_SECURITY": security,
        "MAIL_FROM": "omos@example.org",
        "WEBHOOK_URL": webhook.url,
        "WEBHOOK_SECRET": SECRET,
    }
    for name, value in values.items():
        monkeypatch.setenv(f"OMOS_{name}", value)


def region_wants(database, **values):
    with database.writing() as db:
        save_region_settings(db, REGION, RegionSettings(**values))


def given_up():
    return REGISTRY.get_sample_value("omos_failed_jobs_total", {"stage": "notify"}) or 0


def test_a_new_case_sends_each_address_a_link_and_no_words(newcomer, work, database, mails):
    region_wants(database, name="Muster <b>&</b>", notify_emails=(TEAM, "lead@example.org"))

    for text in (ANSWERED, UNANSWERED, UNANSWERED):
        newcomer.send(text)
        work()

    case = newcomer.case(database)
    assert [mail["To"] for mail in mails] == [TEAM, "lead@example.org"]
    assert mails[0]["Subject"] == f"Fall {case.id} wartet in Muster <b>&</b>"
    assert mails[0].get_content_type() == "text/plain"
    assert f"https://omos.example.org/inbox/cases/{case.id}" in mails[0].get_content()
    assert "Hundesteuer" not in mails[0].get_content()


@pytest.mark.parametrize("is_from_files", [False, True])
def test_a_mail_names_the_region_as_its_guide_does(newcomer, work, database, mails, is_from_files):
    region_wants(database, notify_emails=(TEAM,))
    guide = Guide(REGION, {}, "Müsterstadt")
    with database.writing() as db:
        if is_from_files:
            record_paths(db, [guide], [])
        else:
            store_guide(db, pack(guide), Source.CMS)

    newcomer.send(UNANSWERED)
    work()

    assert mails[0]["Subject"].endswith(" wartet in Müsterstadt")


def test_admins_get_a_mail_a_week_about_a_guide_that_is_not_updated(database, work, mails, clock):
    admin = add_account(database, "Lea", "admin")
    add_account(database)
    with database.writing() as db:
        store_guide(db, pack(GUIDES[REGION]), Source.CMS)

    def mails_after(days):
        clock.advance(days=days)
        mail_guide_warnings(database, [REGION])
        work()
        return len(mails)

    assert [mails_after(days) for days in (2, 1, 6, 1)] == [0, 1, 1, 2]
    assert mails[0]["To"] == admin.email
    assert "nicht mehr aktualisiert" in mails[0]["Subject"]


def test_the_webhook_is_signed_and_holds_only_ids(newcomer, work, database, webhook, clock):
    region_wants(database, notify_webhook=True)

    newcomer.send(PLAIN_EMERGENCY)
    work()

    (call,) = webhook.requests
    timestamp, case = call.headers["OMoS-Timestamp"], newcomer.case(database)
    expected = hmac.new(SECRET.encode(), f"{timestamp}.".encode() + call.body, "sha256")
    assert call.headers["OMoS-Signature"] == f"sha256={expected.hexdigest()}"
    assert int(timestamp) == clock().timestamp()
    assert call.json() | {"id": ""} == {
        "id": "",
        "event": "case.urgent",
        "region": REGION,
        "case": case.id,
        "url": f"https://omos.example.org/inbox/cases/{case.id}",
    }


def test_a_region_can_hear_of_urgent_cases_only(newcomer, work, database, mails, webhook):
    region_wants(database, notify_emails=(TEAM,), notify_about="urgent")

    newcomer.send(UNANSWERED)
    work()
    assert not mails
    newcomer.send(PLAIN_EMERGENCY)
    work()

    assert [mail["Subject"].split(":")[0] for mail in mails] == ["DRINGEND"]
    assert not webhook.requests


def test_only_the_failed_receiver_is_tried_again(
    newcomer, work, database, mails, webhook, statuses
):
    region_wants(database, notify_emails=(TEAM,), notify_webhook=True)
    statuses.append(503)

    newcomer.send(UNANSWERED)
    work()

    first, second = webhook.requests
    assert first.json() == second.json()
    assert len(mails) == 1


@pytest.mark.parametrize("security", ["starttls"])
def test_a_mail_that_keeps_failing_only_raises_the_alert(
    newcomer, work, database, clock, mails, caplog
):
    region_wants(database, notify_emails=(TEAM,))
    before = given_up()

    newcomer.send(UNANSWERED)
    for _ in range(10):
        work()
        clock.advance(minutes=10)

    # The server offers no encryption, and OMoS does not do without.
    assert not mails
    assert given_up() == before + 1
    assert "The mail server failed" in caplog.text
    assert newcomer.outcomes() == ["no_answer"]
    assert newcomer.case(database).state == "waiting"


def test_a_closed_case_ends_its_retries(newcomer, work, database, clock, webhook, statuses):
    region_wants(database, notify_webhook=True)
    statuses += [500, 500]
    newcomer.send(UNANSWERED)
    work()
    counselor, case = add_account(database), newcomer.case(database)
    with database.writing() as db:
        desk.close(db, case.id, counselor, Ending.RESOLVED, seen=99)

    clock.advance(minutes=1)
    work()

    assert len(webhook.requests) == 2


@pytest.mark.parametrize("missing", ["OMOS_MAIL_FROM", "OMOS_WEBHOOK_SECRET", "OMOS_PUBLIC_URL"])
def test_half_a_setup_is_refused_at_the_start(monkeypatch, missing):
    monkeypatch.delenv(missing)

    with pytest.raises(InputError, match=missing):
        load_settings()


@pytest.mark.parametrize("security", ["starttls", "tls"])
class TestWithEncryption:
    @pytest.fixture
    def certificate(self, tmp_path):
        """Self-signed, with its key in the same file."""
        path = tmp_path / "server.pem"
        options = "req -x509 -newkey ed25519 -nodes -subj /CN=test -keyout - -out -"
        command = [program("openssl"), *options.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
        path.write_bytes(subprocess.run(command, capture_output=True, check=True).stdout)
        return path

    @pytest.fixture
    def mail_server(self, security, certificate, monkeypatch):
        monkeypatch.setenv("OMOS_SMTP_USER", "omos")
        monkeypatch.setenv("OMOS_SMTP_PASSWORD", SECRET)
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(certificate)
        options = {
            "starttls": {"tls_context": context, "require_starttls": True},
            "tls": {"ssl_context": context, "auth_require_tls": False},
        }
        with running_mail_server(**options[security]) as server:
            yield server

    def test_password_and_mail_go_only_to_a_trusted_server(
        self, mail_server, certificate, newcomer, work, database, clock, monkeypatch
    ):
        mailbox = mail_server.handler
        region_wants(database, notify_emails=(TEAM,))
        newcomer.send(UNANSWERED)
        work()
        assert mailbox.sign_ins == mailbox.mails == []

        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        clock.advance(minutes=10)
        work()

        assert mailbox.sign_ins == [("omos", SECRET)]
        assert [mail["To"] for mail in mailbox.mails] == [TEAM]


def test_high_stakes_notify_a_region_that_hears_of_urgent_cases_only(
    newcomer, work, database, mails, webhook
):
    region_wants(database, notify_emails=(TEAM,), notify_webhook=True, notify_about="urgent")

    for text in (UNANSWERED, HIGH_STAKES, HIGH_STAKES):
        newcomer.send(text)
        work()

    assert [mail["Subject"].split(":")[0] for mail in mails] == ["Hohe Priorität"]
    assert [call.json()["event"] for call in webhook.requests] == ["case.high"]


def test_further_emergencies_notify_within_bounds_and_reach_the_counselor(
    newcomer, work, database, mails
):
    region_wants(database, notify_emails=(TEAM,))
    ada = add_account(database)
    for _ in range(5):
        newcomer.send(PLAIN_EMERGENCY)
    case = newcomer.case(database)
    with database.writing() as db:
        desk.claim(db, case.id, ada)
    newcomer.send(PLAIN_EMERGENCY)
    work()

    assert [mail["To"] for mail in mails] == [TEAM] * 4 + [ada.email]


@pytest.mark.parametrize(
    ("text", "calls"), [(UNANSWERED, 1), (HIGH_STAKES, 2), (PLAIN_EMERGENCY, 2)]
)
def test_a_pressing_case_that_returns_to_the_queue_notifies_again(
    newcomer, work, database, webhook, clock, text, calls
):
    region_wants(database, notify_webhook=True)
    newcomer.send(text)
    work()
    ada, case = add_account(database), newcomer.case(database)
    with database.writing() as db:
        desk.claim(db, case.id, ada)
    clock.advance(minutes=30)

    with database.writing() as db:
        desk.return_stale_claims(db, timedelta(minutes=30))
    work()

    assert len(webhook.requests) == calls

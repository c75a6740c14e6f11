"""One cluster for all tests here."""

import math
import threading
from types import SimpleNamespace

import pytest

from omos.guide.sources.local_files import load_guides
from omos.regions.region_settings import RegionSettings, save_region_settings
from tests.faults.extent import HAS_REAL_MODELS, MESSAGES
from tests.faults.traffic import Traffic
from tests.support.cluster import running_cluster
from tests.support.loopback import Response, loopback_server
from tests.support.stages import ANSWER, ANSWERED, GUIDES, REGION
from tests.support.translation import libretranslate_server

_VERDICTS = pytest.StashKey[dict]()
_WAITS = pytest.StashKey[dict]()


@pytest.fixture(scope="package")
def translation_service():
    """It hangs for as long as `working` is cleared."""
    working = threading.Event()
    working.set()

    def translate(text):
        working.wait()
        if text == ANSWER:
            return "The deposit may be three months' rent at most."
        return ANSWERED if "Kaution" in text else "Das ist ein Satz auf Deutsch."

    with libretranslate_server(translate) as server:
        yield SimpleNamespace(url=server.url, working=working)
        working.set()


@pytest.fixture(scope="package")
def webhook():
    with loopback_server(lambda request: Response()) as server:
        yield server


@pytest.fixture(scope="package")
def shared_cluster(tmp_path_factory, translation_service, webhook):
    environment = {
        "OMOS_TRANSLATORS": "libretranslate",
        "OMOS_LIBRETRANSLATE_URL": translation_service.url,
        "OMOS_TRANSLATION_TIMEOUT_SECONDS": "4",
        "OMOS_PUBLIC_URL": "https://omos.example.org",
        "OMOS_WEBHOOK_URL": webhook.url,
        "OMOS_WEBHOOK_SECRET": "a-sample-secret-for-the-tests",
        "OMOS_MAX_OPEN_QUESTIONS": "40",
        "OMOS_ADDRESS_REQUESTS_PER_MINUTE": "100000",
        "LEASE_SECONDS": "" if MESSAGES else "5",
    }
    folder = tmp_path_factory.mktemp("cluster")
    with running_cluster(
        folder,
        gateways=2,
        replicas={"retriever": 2, "reader": 2},
        environment=environment,
        guides=load_guides([]) if HAS_REAL_MODELS else GUIDES,
    ) as cluster:
        with cluster.database.writing() as db:
            save_region_settings(db, REGION, RegionSettings(notify_webhook=True))
        yield cluster


@pytest.fixture
def cluster(shared_cluster):
    """No process may end unless the test says so. One that did fails this test and no other."""
    yield shared_cluster
    ended = [process for process in shared_cluster.processes if process.has_ended]
    for process in ended:
        process.restart()
    assert [process.name for process in ended] == []


@pytest.fixture
def traffic(cluster, request):
    faults = sum("verify" in item.fixturenames for item in request.session.items)
    traffic = Traffic(cluster, least_messages=math.ceil(MESSAGES / faults))
    traffic.flow()
    yield traffic
    traffic.stop()


@pytest.fixture
def verify(traffic, request):
    """Call it once the fault is over."""

    def verify():
        verdict = traffic.verify()
        request.config.stash.setdefault(_VERDICTS, {})[request.node.name] = verdict

    return verify


@pytest.fixture
def note_wait(request):
    """Keeps a wait for the report, and returns it."""

    def note(what, seconds):
        request.config.stash.setdefault(_WAITS, {})[what] = seconds
        return seconds

    return note


def pytest_terminal_summary(terminalreporter, config):
    write = terminalreporter.write_line
    if MESSAGES and (verdicts := config.stash.get(_VERDICTS, {})):
        terminalreporter.section("faults, with the longest waits in seconds")
        write("messages  refused  response  emergency  outcome  after recovery")
        for name, each in verdicts.items():
            write(
                f"{each.messages:8} {each.refusals:8} {each.response_seconds:9.1f} "
                f"{each.emergency_seconds:10.1f} {each.outcome_seconds:8.1f} "
                f"{each.recovery_seconds:15.1f}  {name}"
            )
        total = sum(verdict.messages for verdict in verdicts.values())
        longest = max(verdict.outcome_seconds for verdict in verdicts.values())
        write(f"{total:8} messages, each with exactly one outcome, after at most {longest:.1f} s")
        write(f"{sum(verdict.letters for verdict in verdicts.values()):8} of them with a letter")
    if waits := config.stash.get(_WAITS, {}):
        terminalreporter.section("the start, in seconds")
        for what, seconds in waits.items():
            write(f"{seconds:6.1f}  {what}")

"""One cluster for all tests here. FULL_FAULTS=1 sends more messages and shortens no lease."""

import os
import threading
from types import SimpleNamespace

import pytest

from omos.regions.region_settings import RegionSettings, save_region_settings
from tests.faults.traffic import Traffic
from tests.support.cluster import running_cluster
from tests.support.loopback import Response, loopback_server
from tests.support.stages import ANSWER, ANSWERED, REGION
from tests.support.translation import libretranslate_server

_IS_FULL = bool(os.environ.get("FULL_FAULTS"))
_VERDICTS = pytest.StashKey[dict]()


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
        "LEASE_SECONDS": "" if _IS_FULL else "5",
    }
    folder = tmp_path_factory.mktemp("cluster")
    with running_cluster(
        folder, gateways=2, replicas={"retriever": 2, "reader": 2}, environment=environment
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
def traffic(cluster):
    traffic = Traffic(cluster, least_messages=65 if _IS_FULL else 0)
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


def pytest_terminal_summary(terminalreporter, config):
    verdicts = config.stash.get(_VERDICTS, {})
    if not (_IS_FULL and verdicts):
        return
    terminalreporter.section("messages, refusals, seconds to the slowest outcome after recovery")
    for name, verdict in verdicts.items():
        figures = f"{verdict.messages:5} {verdict.refusals:5} {verdict.slowest_seconds:5.1f}"
        terminalreporter.write_line(f"{figures}  {name}")
    total = sum(verdict.messages for verdict in verdicts.values())
    terminalreporter.write_line(f"{total:5} messages, each with exactly one outcome")

"""One cluster lives through a short day while a real Prometheus scrapes it."""

import json
import math
import re
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass, replace

import pytest

from omos.chat.stages import READ
from omos.gateway.inbox.cookies import VISIT_COOKIE
from omos.gateway.inbox.forms import form_token
from omos.jobs import job_queue
from omos.store.signals import Service
from tests.deploy.manifests import EVERYTHING, objects, omos_containers
from tests.deploy.queries import alerts, panel_queries
from tests.deploy.servers import Prometheus, prometheus_scraping
from tests.evaluation.scripted import record
from tests.support.attachments import LETTER, send_files
from tests.support.chat import Newcomer, add_account, eventually
from tests.support.cluster import Cluster, running_cluster
from tests.support.cms import page_entry, replay_cms
from tests.support.desk import visit_of
from tests.support.loopback import Response, loopback_server
from tests.support.needs import REPOSITORY
from tests.support.stages import ANSWER, ANSWERED, PLAIN_EMERGENCY, UNANSWERED
from tests.support.translation import libretranslate_server

CMS_REGION = "drittstadt"
TRANSLATED = "How high may the Kaution be for my flat?"
REFUSED = "Where can I find the nearest swimming pool?"
PATIENCE_SECONDS = 180


@dataclass
class Day:
    cluster: Cluster
    prometheus: Prometheus

    def value(self, promql):
        return sum(value for _, value in self.prometheus.query(promql))

    def await_scrapes(self):
        since = self.value("vector(time())")
        fresh = f"count(timestamp(up) > {since} and up == 1)"
        eventually(lambda: self.value(fresh) == len(self.cluster.processes), PATIENCE_SECONDS)


def translate(text):
    return Response({"error": "no"}, 400) if "swimming" in text else f"Übersetzt: „{text}“"


def run_job(cluster, container):
    """With the manifest's own arguments and settings."""
    own = {each["name"]: each["value"] for each in container["env"] if "value" in each}
    command = [sys.executable, "-m", "tests.support.scripted_cluster", *container["args"]]
    result = subprocess.run(
        command, cwd=REPOSITORY, env=cluster.environment | own, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr


def ask(gateway, text, language="de", files=()):
    newcomer = Newcomer.start(gateway.client, language=language)
    send_files(newcomer, *files, text=text).raise_for_status()
    eventually(newcomer.replies, PATIENCE_SECONDS)
    return newcomer


def counsel(gateway, database, case):
    """Through the inbox, since the wait is counted in the process that sends the reply."""
    visit = visit_of(database, add_account(database))
    response = gateway.client.post(
        f"/inbox/cases/{case.id}/reply",
        data={"csrf": form_token(visit), "text": "Guten Tag."},
        headers={"Cookie": f"{VISIT_COOKIE}={visit}"},
    )
    assert response.is_redirect


def live_through(day):
    (first, second), database = day.cluster.gateways, day.cluster.database
    ask(first, TRANSLATED, "en", [LETTER])
    ask(first, ANSWERED)
    # A rate needs two samples, so the first questions have to be scraped before the others.
    day.await_scrapes()
    ask(second, TRANSLATED, "en", [LETTER])
    ask(first, REFUSED, "en")
    ask(second, PLAIN_EMERGENCY)
    with database.writing() as db:
        job_queue.enqueue(
            db, replace(READ, max_attempts=1), "A payload that the reader cannot read."
        )
    answered = ask(second, ANSWERED)
    rating = f"/messages/{answered.replies()[0]['sequence']}/rating"
    answered.request("PUT", rating, json={"helpful": True}).raise_for_status()
    counsel(second, database, ask(first, UNANSWERED).case(database))
    for container in omos_containers("base").values():
        if "ports" not in container:
            run_job(day.cluster, container)
    eventually(lambda: day.value("omos_failed_jobs_total"), PATIENCE_SECONDS)
    day.await_scrapes()


@pytest.fixture(scope="module")
def day(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scraped")
    pages = {f"{CMS_REGION}/de/pages": [page_entry(f"/{CMS_REGION}/de/hilfe/")]}
    gold = [record(1, question=ANSWERED, context=f"Miete\n{ANSWER}", answers=[1])]
    with ExitStack() as stack:
        start = stack.enter_context
        environment = {
            "OMOS_REGIONS": CMS_REGION,
            "OMOS_CMS_URL": start(replay_cms(pages)).url,
            "OMOS_TRANSLATORS": "libretranslate",
            "OMOS_LIBRETRANSLATE_URL": start(libretranslate_server(translate)).url,
            "OMOS_DATASET_URL": start(loopback_server(lambda request: Response(gold))).url,
            "OMOS_CACHE_DIR": str(folder / "cache"),
            "OMOS_LOG_LEVEL": "debug",
        }
        cluster = start(running_cluster(folder, gateways=2, environment=environment))
        day = Day(cluster, start(prometheus_scraping(folder, cluster.processes)))
        live_through(day)
        yield day


def test_every_dashboard_query_returns_numbers(day):
    def has_numbers(promql):
        return any(math.isfinite(value) for _, value in day.prometheus.query(promql))

    queries = panel_queries(minutes=60)

    assert len(queries) > 30
    assert [panel for panel, promql in queries.items() if not has_numbers(promql)] == []


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Messages by language", {"de": 4, "en": 3}),
        ("Why there was no answer", {"not_found": 2}),
        ("Waiting cases", {"normal": 1, "high": 0, "urgent": 1}),
    ],
)
def test_panels_count_each_event_once_though_two_gateways_report(day, title, expected):
    rows = day.prometheus.query(panel_queries(minutes=60)["omos-quality", title, "A"])

    assert {next(iter(labels.values())): value for labels, value in rows} == expected


def test_the_replay_jobs_scores_arrive(day):
    selector = '{evaluation="reader", dataset="dev_de.json", metric="strict_f1"}'

    assert day.value(f"max(omos_evaluation_score_percent{selector})") == 100


def test_alerts_and_the_manual_name_only_series_that_exist(day):
    text = " ".join(rule["expr"] for rule in alerts().values())
    # No server error happened on this day.
    selectors = re.findall(r"omos_\w+(?:\{[^}]*\})?", text.replace('"5.."', '"2.."'))
    documented = re.findall(r"`(omos_\w+)`", (REPOSITORY / "docs/monitoring.md").read_text())
    selectors += [f'{{__name__=~"{name}(_count)?"}}' for name in documented]

    assert [selector for selector in selectors if not day.prometheus.query(selector)] == []


def test_only_the_job_that_failed_raises_an_alert(day):
    raised = {name for name, rule in alerts().items() if day.prometheus.query(rule["expr"])}

    # How long an answer takes here depends on the machine.
    assert raised - {"OmosAnswersSlow"} == {"OmosJobsGivenUp"}


def test_each_autoscaling_query_gives_one_value(day):
    scaled = objects(EVERYTHING, "ScaledObject")

    assert scaled.keys() == {"translator", "retriever", "reader", "letters"}
    for name, each in scaled.items():
        query = each["spec"]["triggers"][0]["metadata"]["query"]
        assert f'service="{name}"' in query
        assert len(day.prometheus.query(query)) == 1


def test_every_probe_succeeds(day):
    for process in day.cluster.processes:
        container = omos_containers("base")[process.name.partition("-")[0]]
        for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
            assert process.client.get(container[probe]["httpGet"]["path"]).status_code == 200


def test_logs_are_json_in_which_one_id_crosses_the_services(day):
    logs = {process.name: process.log.read_text() for process in day.cluster.processes}
    ids = {
        name: {json.loads(line).get("message_id") for line in log.splitlines()} - {None}
        for name, log in logs.items()
    }

    first = min(ids["gateway-1"])
    workers = {f"{service}-1" for service in Service if service is not Service.HANDOFF}
    assert {name for name in ids if first in ids[name]} >= workers
    assert not any("Kaution" in log for log in logs.values())

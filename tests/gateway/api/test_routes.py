import json
from collections import defaultdict
from dataclasses import replace

import pytest

from omos.regions.region_settings import RegionSettings, save_region_settings
from omos.store.engines import open_engine
from tests.support.chat import API, Newcomer
from tests.support.stages import ANSWER, ANSWERED, PLAIN_EMERGENCY, REGION, UNANSWERED

JSON = {"Content-Type": "application/json"}


def numbers(response):
    return [entry["number"] for entry in response.json()["emergency_numbers"]]


def limit(client, backend, **limits):
    client.app.state.backend = replace(backend, settings=backend.settings.model_copy(update=limits))


def test_a_message_is_acknowledged_first_and_answered_later(newcomer, work):
    response = newcomer.send(ANSWERED)
    waiting = newcomer.read()
    work()
    done = newcomer.read(after=waiting["last_sequence"])

    assert (response.status_code, response.json()["sequence"]) == (202, 1)
    assert (waiting["answering"], done["answering"]) == (True, False)
    (answer,) = done["messages"]
    assert (answer["author"], answer["text"]) == ("bot", ANSWER)
    assert answer["reply"]["quotes"][0]["updated"] == "2024-02-01"


def test_sending_again_stores_nothing_twice(newcomer):
    first, again = (newcomer.send(ANSWERED, client_id="m1") for _ in range(2))

    assert first.json() == again.json()
    assert newcomer.send(UNANSWERED, client_id="m1").status_code == 409
    assert len(newcomer.read()["messages"]) == 1


def test_every_conversation_route_needs_the_token_in_a_header(client, newcomer):
    paths = client.get("/openapi.json").json()["paths"]
    own = [path for path in paths if f"{path}/".startswith(f"{API}/conversation/")]
    assert len(own) >= 8
    for path in own:
        for method in paths[path]:
            for headers in ({}, {"Authorization": "Bearer guess"}):
                url = f"{path.format_map(defaultdict(lambda: 1))}?token={newcomer.token}"
                assert client.request(method, url, headers=headers).status_code == 401


def test_a_token_opens_only_its_own_conversation(client, newcomer):
    newcomer.send(ANSWERED)

    assert Newcomer.start(client).read()["messages"] == []


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'{"text": " \\n"}', 422, "empty"),
        (json.dumps({"text": "Geheim " * 572}), 422, "at most 4,000"),
        (json.dumps({"text": "Geheim " * 50_000}), 413, "at most 4,000"),
        ('{"text": "Geheim Tür"}'.encode("latin-1"), 422, "UTF-8"),
        (b'{"text": "Geheim \\ud800"}', 422, "UTF-8"),
        (b'{"text": "Geheim', 422, "JSON"),
        (b"[" * 100_000, 400, "body"),
        (b'{"text": ["Geheim"]}', 422, "text"),
        (b'{"text": "Hallo", "language": "Geheim"}', 422, "language"),
    ],
    ids=range(9),
)
def test_a_bad_message_gets_its_cause_and_is_not_echoed(client, newcomer, body, status, cause):
    url = f"{API}/conversation/messages"
    response = client.post(url, content=body, headers=newcomer.headers | JSON)

    assert response.status_code == status
    assert cause in response.json()["message"]
    assert "Geheim" not in response.text
    assert newcomer.read()["messages"] == []


def test_the_longest_message_is_accepted(newcomer):
    assert newcomer.send("😀" * 4000).status_code == 202


def test_one_busy_conversation_is_limited_but_not_its_neighbours_or_an_emergency(
    client, newcomer, database
):
    with database.writing() as db:
        save_region_settings(db, REGION, RegionSettings(emergency_numbers={"doctor": "0821 123"}))
    assert {newcomer.send(ANSWERED).status_code for _ in range(20)} == {202}

    refused = newcomer.send(ANSWERED)

    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "60")
    assert numbers(refused)[:3] == ["110", "112", "0821 123"]
    assert newcomer.send(PLAIN_EMERGENCY).status_code == 202
    assert Newcomer.start(client).send(ANSWERED).status_code == 202


def test_a_full_queue_refuses_all_but_emergencies(client, backend, newcomer, work):
    limit(client, backend, max_open_questions=1)
    newcomer.send(ANSWERED)

    refused = newcomer.send(ANSWERED)

    assert (refused.status_code, refused.json()["code"]) == (503, "overloaded")
    assert refused.json()["notice"]
    assert newcomer.send(PLAIN_EMERGENCY).status_code == 202
    work()
    assert newcomer.send(ANSWERED).status_code == 202


def test_without_a_database_the_numbers_still_come(client, newcomer, database, tmp_path):
    database.engine = open_engine(f"sqlite:///{tmp_path}")

    refused = newcomer.send(ANSWERED)

    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "10")
    assert "112" in numbers(refused)
    assert (client.get("/healthz").status_code, client.get("/readyz").status_code) == (200, 503)
    assert "omos_database_up 0.0" in client.get("/metrics").text


def test_not_helpful_leads_to_a_person_and_the_request_can_be_withdrawn(newcomer, work, database):
    newcomer.send(ANSWERED)
    work()

    def rate(sequence, helpful):
        return newcomer.request("PUT", f"/messages/{sequence}/rating", json={"helpful": helpful})

    assert rate(1, False).status_code == 404
    assert rate(2, True).json()["state"] == "none"
    assert rate(2, False).json()["state"] == "waiting"
    newcomer.request("POST", "/handoff")
    assert newcomer.outcomes() == ["answer", "human"]
    assert newcomer.case(database).reason == "not_helpful"
    assert newcomer.request("DELETE", "/handoff").json()["state"] == "none"
    assert newcomer.read()["messages"][-1]["event"] == "withdrawn"


def test_a_transfer_code_works_once_and_for_ten_minutes(client, newcomer, clock):
    def offer():
        return {"code": newcomer.request("POST", "/transfer").json()["code"]}

    newcomer.send(ANSWERED)
    late = offer()
    clock.advance(minutes=10)
    assert client.post(f"{API}/devices", json=late).status_code == 404

    code = offer()
    clock.advance(minutes=9)
    tablet = Newcomer(client, client.post(f"{API}/devices", json=code).json()["token"])
    assert client.post(f"{API}/devices", json=code).status_code == 404
    assert (tablet.read()["devices"], tablet.read()["messages"][0]["text"]) == (2, ANSWERED)

    unused = offer()
    tablet.request("DELETE", "/other-devices")
    assert newcomer.request("GET").status_code == 401
    assert client.post(f"{API}/devices", json=unused).status_code == 404


def test_the_download_holds_question_quote_and_source(newcomer, work):
    newcomer.send(ANSWERED)
    work()

    text = newcomer.request("GET", "/download").text

    assert ANSWERED in text
    assert f"> {ANSWER}\n    Miete, 2024-02-01, https://example.org/" in text


def test_regions_state_their_hours_in_german_time(client, database, clock):
    hours = [{"weekday": 0, "opens": "10:00", "closes": "12:00"}]
    with database.writing() as db:
        save_region_settings(db, REGION, RegionSettings(opening_hours=hours))

    assert [region["open_now"] for region in client.get(f"{API}/regions").json()] == [None, True]
    clock.advance(hours=2)
    assert client.get(f"{API}/regions/{REGION}").json()["open_now"] is False
    assert client.post(f"{API}/conversations", json={"region": "nirgends"}).status_code == 404


@pytest.mark.parametrize("path", ["/healthz", "/missing", f"{API}/conversation"])
def test_every_response_carries_the_security_headers(client, path):
    headers = client.get(path).headers

    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert (headers["Cache-Control"], headers["X-Content-Type-Options"]) == ("no-store", "nosniff")


def test_metrics_show_the_queues_and_bound_the_language(client, work, clock):
    Newcomer.start(client, language="qqq").send("Hundesteuer?")
    clock.advance(seconds=7)
    assert 'omos_queue_age_seconds{service="retriever"} 7.0' in client.get("/metrics").text

    work()

    text = client.get("/metrics").text
    assert f'omos_waiting_cases{{region="{REGION}",urgency="normal"}} 1.0' in text
    assert 'language="other"' in text
    assert "qqq" not in text


def test_the_stream_wakes_its_reader_and_ends_with_the_conversation(product):
    newcomer = Newcomer.start(product.client)
    url = f"{API}/conversation/events"
    with product.client.stream("GET", url, headers=newcomer.headers) as stream:
        events = (line for line in stream.iter_lines() if line.startswith("event:"))
        assert next(events) == "event: changed"
        newcomer.send(ANSWERED)
        assert next(newcomer.outcomes() for _ in events if newcomer.replies()) == ["answer"]

        newcomer.request("DELETE")
        assert list(events)


def test_a_conversation_can_be_read_in_parts_from_its_end(newcomer):
    for _ in range(3):
        newcomer.send(PLAIN_EMERGENCY)

    def part(**query):
        view = newcomer.request("GET", params=query).json()
        return [each["sequence"] for each in view["messages"]], view["alarm"]

    assert part(last=2) == ([5, 6], None)
    assert part(last=3, before=5) == ([2, 3, 4], None)
    assert part(last=3, before=2) == ([1], None)

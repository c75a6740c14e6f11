import logging
import random
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import func, select

from omos.counselor_handoff import appointments, desk
from omos.counselor_handoff.appointment_texts import Meeting
from omos.counselor_handoff.cases import Ending, latest_case
from omos.gateway.app import create_app
from omos.gateway.integreat.device_ids import device_token
from omos.gateway.integreat.history import EVENT_TEXTS
from omos.language.catalogues import catalogue, catalogue_languages
from omos.regions.region_settings import RegionSettings, save_region_settings
from omos.store.tables.conversations import conversations
from omos.store.tables.rate_limits import rate_counters
from tests.support.chat import add_account, counselor_says
from tests.support.desk import Staff
from tests.support.replies import CHOICES, parsed
from tests.support.stages import (
    ANSWER,
    ANSWERED,
    BROAD,
    GREETING,
    OTHER_REGION,
    PLAIN_EMERGENCY,
    REGION,
    UNANSWERED,
)

DEVICE = "7f3c9a1e-52b8-4d6f-9e04-c81ab7d3f259"


def chat_path(region=REGION, language="de", device=DEVICE):
    return f"/api/v3/{region}/{language}/chat/{device}/"


def post(client, text, **where):
    return client.post(chat_path(**where), files={"message": (None, text)})


def history(client, **where):
    return client.get(chat_path(**where)).raise_for_status().json()["messages"]


def count(database, table):
    with database.reading() as db:
        return db.scalar(select(func.count()).select_from(table))


def the_case(database):
    with database.reading() as db:
        return latest_case(db, db.scalar(select(conversations.c.id)))


def test_looking_before_the_first_message_creates_nothing(client, database):
    response = client.get(chat_path())

    assert (response.status_code, list(response.json())) == (404, ["error"])
    assert count(database, conversations) == count(database, rate_counters) == 0


def test_the_post_holds_the_message_and_the_answer_follows_with_its_source(client, work):
    posted = post(client, ANSWERED).json()
    work()
    chat = client.get(chat_path()).json()

    assert posted["chatbot_typing"] is True
    assert posted["ticket_url"] == "http://testserver/inbox/"
    assert posted["messages"] == [
        {
            "id": 2,
            "content": ANSWERED,
            "created_at": "2026-03-02T09:00:00.000Z",
            "user_is_author": True,
            "automatic_answer": False,
            "role": "user",
        }
    ]
    question, answer = chat["messages"]
    assert chat["chatbot_typing"] is False
    assert question == posted["messages"][0]
    assert (answer["user_is_author"], answer["automatic_answer"]) == (False, True)
    assert answer["content"] == (
        f"<p>{ANSWER}</p>\n<ul><li><a href='https://example.org/{REGION}/de/miete/'>Miete</a></li></ul>"
    )


def test_what_a_user_writes_stays_text(client):
    (message,) = post(client, "<b>a</b> & b\r\nشكرا").json()["messages"]

    assert message["content"] == "&lt;b&gt;a&lt;/b&gt; &amp; b<br>شكرا"


@pytest.mark.parametrize(("language", "text"), [("de", PLAIN_EMERGENCY), ("ar", "زوجي يضربني")])
def test_emergency_numbers_come_with_the_post_and_can_be_tapped(client, database, language, text):
    _, reply = post(client, text, language=language).json()["messages"]

    assert parsed(reply["content"]).xpath("//a/@href")[:3] == ["tel:110", "tel:112", "tel:116016"]
    assert the_case(database).urgent


def test_a_message_over_the_limit_is_taken_whole_if_it_states_an_emergency(client, database):
    story = "Ich suche einen Kurs. " * 200
    assert post(client, story).status_code == 400

    question, reply = post(client, story + PLAIN_EMERGENCY).json()["messages"]

    assert question["content"] == story + PLAIN_EMERGENCY
    assert "tel:110" in reply["content"]
    assert the_case(database).urgent


def test_a_counselor_reaches_the_app_and_the_history_only_grows(client, database, work, clock):
    post(client, UNANSWERED, language="en")
    work()
    seen = [history(client)]
    case, account = the_case(database), add_account(database)

    clock.advance(seconds=-5)
    counselor_says(database, case, account, "Come <by>.", german="Kommen Sie.", language="en")
    seen.append(history(client))
    start = clock.time + timedelta(days=1)
    meeting = Meeting(starts_at=start, ends_at=start + timedelta(hours=1), place="Rathaus")
    with database.writing() as db:
        appointments.propose(db, case.id, account, meeting, "de", "first")
        desk.close(db, case.id, account, Ending.RESOLVED, seen=99)
    seen.append(history(client))
    seen.append(post(client, "Дякую за допомогу", language="uk").json()["messages"])

    final = seen[-1]
    assert all(final[: len(earlier)] == earlier for earlier in seen)
    for key in ("id", "created_at"):
        assert [message[key] for message in final] == sorted({message[key] for message in final})
    joined, original, translation, appointment, closed = final[2:7]
    assert (original["content"], original["automatic_answer"]) == ("Kommen Sie.", False)
    assert translation["content"].startswith("Come &lt;by&gt;.<br>")
    assert translation["automatic_answer"]
    assert "Rathaus" in appointment["content"]
    assert parsed(joined["content"]).text_content().strip()
    assert parsed(closed["content"]).text_content().strip()


def test_events_are_worded_in_every_language_of_the_chat(client, database, work):
    post(client, UNANSWERED)
    work()
    counselor_says(database, the_case(database), add_account(database), "Guten Tag.")

    assert "answering" not in history(client)[2]["content"]
    for language in set(catalogue_languages("chat")) - {"en"}:
        texts = catalogue("chat", language)
        assert all(texts.gettext(text) != text for text in EVENT_TEXTS.values()), language


def test_a_retry_is_stored_once_but_asking_again_is_answered_again(client, work):
    post(client, ANSWERED)
    assert len(post(client, ANSWERED).json()["messages"]) == 1
    work()
    post(client, ANSWERED)
    work()

    assert [message["role"] for message in history(client)] == ["user", "agent"] * 2


def test_first_messages_at_the_same_moment_share_one_chat(product):
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda n: post(product.client, f"Frage {n}"), range(6)))

    assert {reply.status_code for reply in replies} == {200}
    assert sum(message["user_is_author"] for message in history(product.client)) == 6


def test_a_device_id_opens_only_its_own_region(client):
    post(client, GREETING)

    assert client.get(chat_path(language="uk")).status_code == 200
    assert client.get(chat_path().rstrip("/")).status_code == 200
    assert client.get(chat_path(region=OTHER_REGION)).status_code == 404


@pytest.mark.parametrize(
    "device",
    [
        "1",
        "undefined",
        "a-very-long-name-that-somebody-has-made-up",
        "00000000-0000-4000-8000-000000000001",
        "12345678-1234-4234-8234-123456789abc",
        "c232ab00-9414-11ec-b3c8-9f6bdeced846",
    ],
)
def test_a_guessable_device_id_is_refused(client, database, device):
    assert post(client, GREETING, device=device).status_code == 400
    assert client.get(chat_path(device=device)).status_code == 400
    assert count(database, conversations) == 0


def test_random_device_ids_are_accepted():
    bits = random.Random(1).getrandbits
    ids = {str(uuid.UUID(int=bits(128), version=4)).upper() for _ in range(20_000)}

    assert len({device_token(REGION, device) for device in ids}) == len(ids)


def test_every_refusal_can_be_read_from_another_origin(client, database):
    no_boundary = {"Content-Type": "multipart/form-data"}
    refusals = [
        (404, client.get(chat_path())),
        (404, client.get("/api/v3/regions/")),
        (404, post(client, GREETING, region="nirgendwo")),
        (405, client.delete(chat_path())),
        (400, post(client, " ")),
        (400, post(client, "x" * 4001)),
        (400, post(client, GREETING, language="not a language")),
        (400, client.post(chat_path(), json={"message": GREETING})),
        (400, client.post(chat_path(), data={"message": "a"}, files={"attachment": b"b"})),
        (
            400,
            client.post(chat_path(), content=b"x", headers=no_boundary),
        ),
        (413, post(client, "x" * 300_000)),
    ]

    assert [response.status_code for _, response in refusals] == [status for status, _ in refusals]
    for _, response in refusals:
        assert response.headers["Access-Control-Allow-Origin"] == "*"
        # What is refused for its length may have been an emergency.
        is_too_long = len(response.request.read()) > 4000
        assert list(response.json()) == ["error", *(["emergency_numbers"] if is_too_long else [])]
    assert count(database, conversations) == 0
    assert client.options(chat_path()).headers["Access-Control-Allow-Origin"] == "*"


def test_a_fault_has_cors_headers_and_logs_neither_device_id_nor_text(product, caplog):
    caplog.set_level(logging.DEBUG, "omos")
    post(product.client, ANSWERED)
    product.backend.database.clock = None
    response = post(product.client, GREETING)

    assert (response.status_code, response.headers["Access-Control-Allow-Origin"]) == (500, "*")
    assert "Message accepted." in caplog.text
    assert DEVICE not in caplog.text
    assert ANSWERED not in caplog.text


def test_limits_count_messages_but_neither_polls_nor_emergencies(backend):
    limits = {"messages_per_minute": 2, "address_requests_per_minute": 3}
    backend = replace(backend, settings=backend.settings.model_copy(update=limits))
    neighbour = "b04e7c52-1d9a-4f38-a6e1-3c5f08d29b74"
    with backend.database.writing() as db:
        save_region_settings(db, REGION, RegionSettings(emergency_numbers={"police": "0821 110"}))
    with TestClient(create_app(backend)) as client:
        assert [post(client, text).status_code for text in ("eins", "zwei")] == [200, 200]
        assert all(history(client) for _ in range(10))
        refused = post(client, "drei")

        assert (refused.status_code, refused.headers["Access-Control-Allow-Origin"]) == (429, "*")
        assert refused.json()["emergency_numbers"][0]["number"] == "0821 110"
        assert post(client, GREETING, device=neighbour).status_code == 200
        assert post(client, "SOS").status_code == 200
        assert post(client, PLAIN_EMERGENCY).status_code == 200


@pytest.mark.parametrize(("region", "filed_under"), [("ehemals", "ehemals"), ("nie", "unknown")])
def test_an_emergency_gets_the_numbers_in_a_region_with_no_guide(
    client, database, region, filed_under
):
    add_account(database, regions=("ehemals",))

    post(client, PLAIN_EMERGENCY, region=region).raise_for_status()

    assert "tel:112" in history(client, region=region)[-1]["content"]
    assert (the_case(database).region, the_case(database).urgent) == (filed_under, True)
    assert post(client, GREETING, region=region).is_success
    waiting = f'omos_waiting_cases{{region="{filed_under}",urgency="urgent"}} 1.0'
    assert waiting in client.get("/metrics").text
    everywhere = Staff.signed_in(client, "Lea", "admin", None)
    assert f"/inbox/cases/{the_case(database).id}" in everywhere.get("/cases").text


def test_an_emergency_is_not_refused_for_its_attachment(client):
    client.post(chat_path(), data={"message": PLAIN_EMERGENCY}, files={"attachment": b"b"})

    assert "tel:112" in history(client)[-1]["content"]


def test_choices_are_numbered_and_a_number_picks_one(client, work):
    for text in (BROAD, "1"):
        post(client, text)
        work()

    _, offer, _, answer = (parsed(message["content"]) for message in history(client))

    assert [line.text_content() for line in offer[1:]] == ["1. Kaution", "2. Ich werde geschlagen"]
    assert offer.xpath(".//a/@href") == [choice.url for choice in CHOICES]
    assert ANSWER in answer.text_content()


def test_for_an_hour_later_replies_repeat_the_regions_numbers(client, database, work, clock):
    with database.writing() as db:
        save_region_settings(db, REGION, RegionSettings(emergency_numbers={"women": "0821 555"}))
    for text in (PLAIN_EMERGENCY, ANSWERED, ANSWERED):
        post(client, text)
        work()
        clock.advance(minutes=40)

    replies = [each["content"] for each in history(client) if each["automatic_answer"]]

    assert [reply.count("tel:0821555") for reply in replies] == [1, 1, 0]

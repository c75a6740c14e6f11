from datetime import UTC, datetime, timedelta

import pytest
from icalendar import Calendar

from omos.counselor_handoff import appointments, desk
from omos.counselor_handoff.appointment_texts import Meeting, proposal_text
from omos.counselor_handoff.cases import Ending
from omos.language.catalogues import catalogue_languages
from tests.support.chat import Newcomer, add_account

# The Monday after the clocks go forward: 10:00 in Germany.
START = datetime(2026, 3, 30, 8, 0, tzinfo=UTC)
MEETING = {"starts_at": START, "ends_at": START + timedelta(minutes=30), "place": "Musterweg 1"}


@pytest.fixture
def ada(database):
    return add_account(database)


@pytest.fixture
def case(database, newcomer):
    newcomer.request("POST", "/handoff")
    return newcomer.case(database)


@pytest.fixture
def propose(database, newcomer, case, ada):
    def send(client_id="first", **changes):
        with database.writing() as db:
            appointments.propose(db, case.id, ada, Meeting(**MEETING | changes), "en", client_id)
        return f"/appointments/{proposals(newcomer)[-1]['sequence']}"

    return send


def proposals(newcomer):
    return [message for message in newcomer.read()["messages"] if message["appointment"]]


def test_a_proposal_arrives_once_as_a_card_and_as_text(newcomer, propose):
    propose(bring="passport", bring_original="Pass")
    propose(bring="passport", bring_original="Pass")

    (message,) = proposals(newcomer)
    assert message["appointment"] == {
        "state": "proposed",
        "starts_at": "2026-03-30T08:00:00Z",
        "ends_at": "2026-03-30T08:30:00Z",
        "time_zone": "Europe/Berlin",
        "place": "Musterweg 1",
        "bring": "passport",
        "bring_original": "Pass",
    }
    assert "When: Monday, March 30, 2026 (30.03.2026), 10:00–10:30" in message["text"]
    assert "Bitte mitbringen: Pass" in message["original"]


@pytest.mark.parametrize("language", [*catalogue_languages("appointments"), "prs", "kmr"])
def test_the_text_has_time_place_and_things_in_every_language(language):
    text = proposal_text(Meeting(**MEETING, bring="{x}"), language, Meeting(**MEETING))

    assert text.count("(30.03.2026)") == text.count("10:00–10:30") == 2
    assert "Musterweg 1" in text
    assert "{x}" in text
    assert ("Please" in text) == (language in {"en", "kmr"})


def test_accepting_twice_is_told_once_and_needs_no_counselor(database, newcomer, propose):
    path = propose()

    for _ in range(2):
        assert newcomer.request("POST", f"{path}/accept").json()["state"] == "accepted"

    events = [message["event"] for message in newcomer.read()["messages"]]
    assert events.count("appointment_accepted") == 1
    assert newcomer.case(database).waiting_since is None


def test_declining_brings_a_resolved_case_back(database, newcomer, case, ada, propose):
    path = propose()
    with database.writing() as db:
        desk.close(db, case.id, ada, Ending.RESOLVED, seen=99)

    assert newcomer.request("POST", f"{path}/decline").json()["state"] == "declined"
    assert newcomer.case(database).state == "waiting"


def test_a_replaced_or_past_appointment_cannot_be_accepted(newcomer, propose, clock):
    first, second = propose(), propose("second", place="Rathaus")

    assert "is cancelled" in proposals(newcomer)[-1]["text"]
    assert newcomer.request("POST", f"{first}/accept").status_code == 409
    assert "STATUS:CANCELLED" in newcomer.request("GET", f"{first}/calendar").text
    clock.time = START
    assert newcomer.request("POST", f"{second}/accept").status_code == 409


@pytest.mark.parametrize("request_line", ["POST /accept", "POST /decline", "GET /calendar"])
def test_another_conversation_cannot_reach_it(client, propose, request_line):
    method, action = request_line.split()

    assert Newcomer.start(client).request(method, propose() + action).status_code == 404


def test_the_calendar_file_is_in_german_time_and_keeps_text_as_text(newcomer, propose):
    hostile = "Pass; Foto, \nEND:VEVENT\nBEGIN:VEVENT\rATTENDEE:mailto:x@example.org"

    response = newcomer.request("GET", f"{propose(place=hostile, bring=hostile)}/calendar")

    assert response.headers["content-type"] == "text/calendar; charset=utf-8"
    assert "DTSTART;TZID=Europe/Berlin:20260330T100000" in response.text
    assert not any(line.startswith("ATTENDEE") for line in response.text.splitlines())
    calendar = Calendar.from_ical(response.content)
    (event,) = calendar.events
    assert (event.start, len(calendar.timezones)) == (START, 1)
    assert event["location"].splitlines() == hostile.splitlines()

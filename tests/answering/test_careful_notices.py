"""High stakes, calm numbers, and what the bot says about the chat itself."""

from dataclasses import replace
from datetime import datetime, time

import pytest
from pydantic import TypeAdapter

from omos.answering import notices
from omos.domain import (
    About,
    Choice,
    HandoffPolicy,
    OpeningSpan,
    Outcome,
    Priority,
    Reason,
    RegionRules,
    Reply,
)

CHOICES = (Choice(label="Rent", path="/musterstadt/de/miete/", url=""),)
ANSWER = Reply(outcome=Outcome.ANSWER, language="en", message="This is a machine translation.")
CLOSED = RegionRules(
    opening_hours=tuple(OpeningSpan(day, time(9), time(12)) for day in (0, 1, 2, 4)),
    open_now=False,
    next_opening=datetime.fromisoformat("2027-01-04T09:00+01:00"),
    retention_days=45,
)
NOBODY = [replace(CLOSED, staffed=False), replace(CLOSED, handoff=HandoffPolicy.OFF)]


def finished_replies(rules):
    builders = (notices.not_found_reply, notices.human_reply, notices.off_topic_reply)
    return [
        ANSWER,
        notices.choices_reply("en", CHOICES, rules),
        *(b("en", rules) for b in builders),
    ]


@pytest.mark.parametrize("policy", [HandoffPolicy.AUTOMATIC, HandoffPolicy.OFFERED])
def test_high_stakes_are_passed_on_once_and_ahead_of_others(policy):
    rules = replace(CLOSED, handoff=policy)
    for before in finished_replies(rules):
        reply = notices.with_high_stakes(before, rules)
        assert (reply.handoff, reply.priority) == (True, Priority.HIGH)
        assert (reply.outcome, reply.choices) == (before.outcome, before.choices)
        assert reply.message.count("passed your message") == 1
        assert "It opens again: Monday, January 4, 2027, 09:00." in reply.message
        assert "Deadlines can be very short" in reply.message
        assert "If you like" not in reply.message
        assert notices.with_high_stakes(reply, rules) == reply
    assert notices.with_high_stakes(ANSWER, rules).message.startswith(ANSWER.message)


@pytest.mark.parametrize("rules", NOBODY)
def test_with_no_counselor_high_stakes_are_sent_to_an_office_and_nobody_is_promised(rules):
    for before in finished_replies(rules):
        reply = notices.with_high_stakes(before, rules)
        assert reply.handoff is (rules.handoff is not HandoffPolicy.OFF)
        assert "counseling center today" in reply.message
        for promise in ("passed your", "opens again", "ask a counselor"):
            assert promise not in before.message + reply.message


def test_a_cry_is_an_emergency_that_asks_what_has_happened():
    reply = notices.cry_reply("en", CLOSED)
    assert (reply.outcome, reply.priority, reply.handoff) == ("emergency", "urgent", True)
    assert "Police: 110\nAmbulance and fire brigade: 112" in reply.message
    assert "What has happened?" in reply.message


def test_calm_lines_hold_the_regions_numbers_and_open_no_case():
    rules = RegionRules(emergency_numbers={"doctor": "0821 555"})
    calm = notices.with_calm_numbers(ANSWER, rules)
    doctor = notices.with_doctor_on_call(ANSWER, rules)
    assert calm.message.split("\n") == [
        ANSWER.message,
        "If anyone is in danger, call 110 (police) or 112 (ambulance).",
    ]
    assert "doctor on call: 0821 555" in doctor.message
    for reply in (calm, doctor, notices.unknown_language_reply("en", rules)):
        assert (reply.handoff, reply.priority) == (False, Priority.NORMAL)
        assert "112" in reply.message


def test_the_dissatisfied_get_other_choices_or_a_person():
    with_choices = notices.dissatisfied_reply("en", CLOSED, CHOICES)
    without = notices.dissatisfied_reply("en", CLOSED, ())
    assert (with_choices.reason, with_choices.choices) == (Reason.UNCLEAR, CHOICES)
    assert (with_choices.handoff, without.handoff) == (False, True)


def test_an_off_topic_question_opens_no_case_but_offers_one():
    reply = notices.off_topic_reply("en", CLOSED)
    assert (reply.reason, reply.handoff) == (Reason.NOT_FOUND, False)
    assert "ask a counselor" in reply.message


@pytest.mark.parametrize(
    ("about", "words", "changes"),
    [
        (About.ROBOT, "you can ask a counselor", {"staffed": False}),
        (About.WAIT, "Monday–Wednesday 09:00–12:00; Friday 09:00–12:00", {"staffed": False}),
        (About.WAIT, "opens again", {"open_now": True}),
        (About.PRIVACY, "counselors of your region", {"handoff": HandoffPolicy.OFF}),
        (About.PRIVACY, "45", {"retention_days": 7}),
        (About.DELETION, "“Delete chat”", {"retention_days": None}),
    ],
)
def test_what_is_said_about_the_chat_follows_the_settings(about, words, changes):
    reply = notices.about_reply(about, "en", CLOSED)
    assert (reply.outcome, reply.about, reply.handoff) == (Outcome.SMALLTALK, about, False)
    assert words in reply.message
    assert words not in notices.about_reply(about, "en", replace(CLOSED, **changes)).message


@pytest.mark.parametrize("sent_outside", [True, False])
def test_an_outside_service_is_named_where_there_is_one(sent_outside):
    reply = notices.about_reply(About.PRIVACY, "en", RegionRules(sent_outside=sent_outside))
    assert ("outside service" in reply.message) is sent_outside


@pytest.mark.parametrize(("outcome", "priority"), [("emergency", "urgent"), ("human", "normal")])
def test_a_reply_that_was_stored_without_a_priority_gets_its_own(outcome, priority):
    reply = TypeAdapter(Reply).validate_python({"outcome": outcome, "language": "de"})
    assert (reply.priority, reply.about) == (priority, None)

import re
from dataclasses import replace
from datetime import datetime, time
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

import omos
from omos.answering import notices
from omos.answering.emergency_numbers import SERVICES, emergency_numbers
from omos.answering.notices import files
from omos.domain import (
    About,
    Danger,
    Enclosure,
    HandoffPolicy,
    OpeningSpan,
    Outcome,
    Question,
    Reason,
    RegionRules,
)
from omos.language.catalogues import catalogue_languages
from omos.letters.admission import Refusal
from omos.needs.catalogue import catalogue

RULES = RegionRules()
VARIED_RULES = [
    RegionRules(open_now=True, retention_days=90, sent_outside=True, privacy_url="https://a.test"),
    RegionRules(
        handoff=HandoffPolicy.OFFERED,
        opening_hours=(OpeningSpan(0, time(9), time(12)),),
        next_opening=datetime.fromisoformat("2027-01-04T09:00+01:00"),
    ),
    RegionRules(handoff=HandoffPolicy.OFF),
]
TRANSLATED = [language for language in catalogue_languages("notices") if language != "en"]


def everything_said(language):
    texts = [
        notices.smalltalk_reply(language).message,
        notices.smalltalk_reply(language, closing=True).message,
        notices.unclear_reply(language).message,
        notices.untranslated_notice(language, "de"),
        notices.machine_translated_notice(language),
        notices.partly_answered_notice(language),
        notices.busy_notice(language),
        files.no_room_notice(language),
        files.text_and_files_notice(language),
        *(files.refusal_notice(refusal, language) for refusal in Refusal),
        notices.depends_on_status_notice(language),
    ]
    for rules in VARIED_RULES:
        replies = [notices.about_reply(about, language, rules) for about in About]
        replies += [
            notices.cry_reply(language, rules),
            notices.dissatisfied_reply(language, rules, ()),
            notices.with_doctor_on_call(notices.unknown_language_reply(language, rules), rules),
            notices.with_high_stakes(notices.off_topic_reply(language, rules), rules),
        ]
        for reply in (
            *(notices.smalltalk_reply(language, closing=closing) for closing in (True, False)),
            notices.unclear_reply(language),
            notices.not_found_reply(language, rules),
            notices.off_topic_reply(language, rules),
            notices.stage_failed_reply(language, rules),
        ):
            replies.append(notices.without_repetition(reply, [reply], rules, is_waiting=True))
        texts += [reply.message for reply in replies]
        texts += [notices.emergency_reply(danger, language, rules).message for danger in Danger]
        texts.append(notices.choices_reply(language, (), rules).message)
        builders = (notices.human_reply, notices.not_found_reply, notices.stage_failed_reply)
        texts += [build(language, rules).message for build in builders]
    return "\n".join(texts)


def messages_of(language):
    with (Path(omos.__file__).parent / "language/locale" / language / "notices.po").open(
        "rb"
    ) as source:
        return {message.id: message.string for message in read_po(source) if message.id}


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_catalogue_is_complete_and_keeps_its_placeholders(language):
    said = everything_said(language)
    english = re.split(r"(?<=[.!?:])\s|\n", everything_said("en"))
    assert not [
        part for part in english if len(part.split()) > 2 and part[0] > "9" and part in said
    ]
    messages = messages_of(language)
    assert messages.keys() == messages_of("de").keys()
    for source, translation in messages.items():
        assert translation
        assert re.findall(r"{.*?}", translation) == re.findall(r"{.*?}", source)


def test_the_main_languages_have_a_catalogue():
    assert {"de", "ar", "fa", "uk", "ru", "tr", "fr", "ro", "pl"} <= set(TRANSLATED)


@pytest.mark.parametrize(
    ("danger", "helplines"),
    [
        (Danger.VIOLENCE, ["116 016", "0800 123 99 00", "116 111"]),
        (Danger.SUICIDE, ["0800 111 0 111", "116 111"]),
        (Danger.MEDICAL, ["116 117"]),
        (Danger.FIRE, []),
    ],
)
def test_an_emergency_gets_110_and_112_and_then_its_helplines(danger, helplines):
    reply = notices.emergency_reply(danger, "en", RULES)
    assert [each.number for each in reply.numbers] == ["110", "112", *helplines]
    assert all(f"{each.label}: {each.number}" in reply.message for each in reply.numbers)
    assert "cannot send help" in reply.message
    assert "nobody is reading" in reply.message


def test_a_regions_own_number_replaces_the_national_one():
    numbers = emergency_numbers("de", RegionRules(emergency_numbers={"crisis": "0800 655 3000"}))
    assert tuple(each.service for each in numbers) == SERVICES
    assert "0800 655 3000" in [each.number for each in numbers]
    assert "0800 111 0 111" not in [each.number for each in numbers]


@pytest.mark.parametrize("language", ["ar", "prs", "ckb"])
def test_digit_groups_keep_their_order_in_right_to_left_text(language):
    assert "\u2066116 117\u2069" in notices.emergency_reply(Danger.MEDICAL, language, RULES).message


@pytest.mark.parametrize(
    ("policy", "on_request", "unanswered"),
    [("automatic", True, True), ("offered", True, False), ("off", False, False)],
)
def test_a_person_is_promised_exactly_when_a_case_opens(policy, on_request, unanswered):
    rules = RegionRules(handoff=HandoffPolicy(policy))
    for reply, opens in [
        (notices.emergency_reply(Danger.FIRE, "en", rules), on_request),
        (notices.human_reply("en", rules), on_request),
        (notices.not_found_reply("en", rules), unanswered),
        (notices.stage_failed_reply("en", rules), unanswered),
    ]:
        assert reply.handoff is opens
        assert ("passed your message" in reply.message) is opens


def test_an_outage_does_not_look_like_caution():
    failed, missing = notices.stage_failed_reply("en", RULES), notices.not_found_reply("en", RULES)
    assert failed.outcome is missing.outcome is Outcome.NO_ANSWER
    assert (failed.reason, missing.reason) == (Reason.STAGE_FAILED, Reason.NOT_FOUND)
    assert "technical problem" in failed.message


@pytest.mark.parametrize(
    ("language", "name"),
    [
        ("en", "German"),
        ("de-si", "Deutsch"),
        ("uk", "німецька"),
        ("kmr", "almanî"),
        ("xx", "German"),
    ],
)
def test_the_language_of_a_quote_is_named_in_the_readers_language(language, name):
    assert name in notices.untranslated_notice(language, "de")


def test_lines_that_close_show_their_hours_and_stand_below_the_others():
    *always, men, youth = emergency_numbers("en", RULES)
    assert men.label.endswith("(Monday–Thursday 08:00–20:00; Friday 08:00–15:00)")
    assert youth.label.endswith("(Monday–Saturday 14:00–20:00)")
    assert not [each for each in always if ":00" in each.label]
    own = emergency_numbers("en", RegionRules(emergency_numbers={"youth": "0821 555"}))
    assert ":00" not in own[-1].label


@pytest.mark.parametrize("is_allowed", [True, False])
def test_a_photo_is_invited_only_where_files_are_taken(is_allowed):
    question = Question(text="", region="a", rules=RegionRules(attachments=is_allowed))
    reply = replace(notices.not_found_reply("en", RULES), need="forms_help")
    with_letter = replace(question, enclosure=Enclosure(pages=()))

    assert reply.need in catalogue()
    assert ("photo" in files.with_invitation(reply, question).message) is is_allowed
    assert "photo" not in files.with_invitation(reply, with_letter).message
    assert "photo" not in files.with_invitation(replace(reply, need="deposit"), question).message
    writing = notices.about_reply(About.WRITING, "en", question.rules).message
    assert ("send photos" in writing) is is_allowed


@pytest.mark.parametrize(
    ("language", "text", "need", "is_invited"),
    [
        ("en", "I received a letter from the Jobcenter", "jobcenter_duties", True),
        ("en", "What goes into a cover letter?", "job_application", False),
        ("uk", "Мені прийшов лист зі школи", None, True),
        ("uk", "Курс починається в листопаді", None, False),
        ("ar", "وصلتني رسالة من المحكمة", None, True),
        ("so", "Xaggee ayaan Jarmal ku baran karaa?", None, False),
    ],
)
def test_whoever_speaks_of_a_letter_is_invited_to_show_it(language, text, need, is_invited):
    question = Question(text=text, region="a", rules=RegionRules(attachments=True))
    reply = replace(notices.not_found_reply(language, RULES), need=need)

    assert ("PDF" in files.with_invitation(reply, question).message) is is_invited

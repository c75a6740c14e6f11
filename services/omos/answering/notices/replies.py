"""The everyday replies, and the remarks that go with quotes."""

from dataclasses import replace

from omos.answering.localised_text import name_of, say
from omos.answering.notices import counselors
from omos.domain import Choice, HandoffPolicy, Outcome, Reason, RegionRules, Reply

GREETING = "Hello! I am an automatic assistant. What would you like to know about life here?"
GO_ON = "I am here. What is your question?"
FAREWELL = "Gladly, and all the best! Write again whenever you have a question."
UNCLEAR = "I did not understand that. Please write your question in a few words."
_WHICH_ONE = "Do you mean one of these?"
_DEPENDS_ON_STATUS = (
    "What applies depends on your residence status. Check whom each part is for, "
    "or tell me your status."
)
NOT_FOUND = "I found no reliable answer to this in the guide."
STAGE_FAILED = "I cannot answer right now because of a technical problem."
OFF_TOPIC = "I cannot help with that. I answer questions about life here, from the guide."
_SORRY = "I am sorry that this did not help."
_TRY_LATER = "Please try again in a few minutes."
_UNTRANSLATED = "No translation is available right now. The quote is in {language}."
_MACHINE_TRANSLATED = "This is a machine translation and may contain mistakes."
_PARTLY_ANSWERED = (
    "I could answer only one of your questions. Please send the other one on its own."
)
_BUSY = "There are many questions right now. Please wait a moment."


def human_reply(language: str, rules: RegionRules) -> Reply:
    handoff = rules.handoff is not HandoffPolicy.OFF
    message = say(
        language,
        counselors.PASSED_ON if counselors.are_promised(rules) else counselors.NO_COUNSELORS,
    )
    return Reply(outcome=Outcome.HUMAN, language=language, handoff=handoff, message=message)


def smalltalk_reply(language: str, *, closing: bool = False) -> Reply:
    """Answer a greeting or, with `closing`, thanks and goodbyes."""
    message = say(language, FAREWELL if closing else GREETING)
    return Reply(outcome=Outcome.SMALLTALK, language=language, message=message)


def unclear_reply(language: str) -> Reply:
    message = say(language, UNCLEAR)
    return Reply(
        outcome=Outcome.NO_ANSWER, language=language, reason=Reason.UNCLEAR, message=message
    )


def go_on_reply(language: str) -> Reply:
    """For a message that tells something and asks nothing yet."""
    return replace(unclear_reply(language), message=say(language, GO_ON))


def choices_reply(language: str, choices: tuple[Choice, ...], rules: RegionRules) -> Reply:
    """Opens no case, so it says how to get a person."""
    return Reply(
        outcome=Outcome.NO_ANSWER,
        language=language,
        reason=Reason.UNCLEAR,
        message=say(language, _WHICH_ONE, counselors.way_out(rules)),
        choices=choices,
    )


def dissatisfied_reply(language: str, rules: RegionRules, choices: tuple[Choice, ...]) -> Reply:
    """The next best choices or, like the button "Not helpful", a person."""
    reply = choices_reply(language, choices, rules) if choices else human_reply(language, rules)
    return replace(reply, message=f"{say(language, _SORRY)} {reply.message}")


def off_topic_reply(language: str, rules: RegionRules) -> Reply:
    """Opens no case, so it says how to get a person."""
    return Reply(
        outcome=Outcome.NO_ANSWER,
        language=language,
        reason=Reason.NOT_FOUND,
        message=say(language, OFF_TOPIC, counselors.way_out(rules)),
    )


def not_found_reply(language: str, rules: RegionRules) -> Reply:
    return no_answer_reply(Reason.NOT_FOUND, language, rules, NOT_FOUND, counselors.TRY_OTHER_WORDS)


def stage_failed_reply(language: str, rules: RegionRules) -> Reply:
    return no_answer_reply(Reason.STAGE_FAILED, language, rules, STAGE_FAILED, _TRY_LATER)


def untranslated_notice(language: str, quoted_language: str) -> str:
    return say(language, _UNTRANSLATED).format(language=name_of(quoted_language, language))


def machine_translated_notice(language: str) -> str:
    return say(language, _MACHINE_TRANSLATED)


def depends_on_status_notice(language: str) -> str:
    return say(language, _DEPENDS_ON_STATUS)


def partly_answered_notice(language: str) -> str:
    return say(language, _PARTLY_ANSWERED)


def busy_notice(language: str) -> str:
    return say(language, _BUSY)


def outage_notice(language: str) -> str:
    return say(language, STAGE_FAILED, _TRY_LATER)


def no_answer_reply(
    reason: Reason, language: str, rules: RegionRules, cause: str, self_help: str
) -> Reply:
    next_step = {
        HandoffPolicy.AUTOMATIC: counselors.PASSED_ON,
        HandoffPolicy.OFFERED: counselors.OFFERED,
        HandoffPolicy.OFF: self_help,
    }[rules.promised]
    return Reply(
        outcome=Outcome.NO_ANSWER,
        language=language,
        reason=reason,
        handoff=rules.handoff is HandoffPolicy.AUTOMATIC,
        message=say(language, cause, next_step),
    )

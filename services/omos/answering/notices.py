"""What the bot says in its own words: all from catalogues, so that it needs no translator."""

from babel import Locale

from omos import languages
from omos.answering.emergency_numbers import emergency_numbers
from omos.catalogues import SOURCE_LANGUAGE, catalogue, catalogue_languages
from omos.domain import (
    Choice,
    Danger,
    EmergencyNumber,
    HandoffPolicy,
    Outcome,
    Reason,
    RegionRules,
    Reply,
)

_CALL_NOW = "If you or someone else is in danger, call now:"
_CANNOT_SEND_HELP = "This chat cannot send help, and it may be that nobody is reading right now."
_NOT_ALONE = "You are not alone. Please talk to someone now."
_GET_TO_SAFETY = "Go to a safe place if you can."
_PASSED_ON_AS_URGENT = (
    "I have also passed your message to the counselors as urgent. Do not wait for their reply."
)
_PASSED_ON = (
    "I have passed your message to the counselors. "
    "A person will reply here. This can take some time."
)
_NO_COUNSELORS = (
    "There are no counselors in this chat. You can ask me where to find a counseling center."
)
_GREETING = "Hello! I am an automatic assistant. What would you like to know about life here?"
_FAREWELL = "Gladly, and all the best! Write again whenever you have a question."
_UNCLEAR = "I did not understand that. Please write your question in a few words."
_WHICH_ONE = "Do you mean one of these?"
_DEPENDS_ON_STATUS = (
    "What applies depends on your residence status. Check whom each part is for, "
    "or tell me your status."
)
_NOT_FOUND = "I found no reliable answer to this in the guide."
_STAGE_FAILED = "I cannot answer right now because of a technical problem."
# The Integreat app has no button for this.
_COUNSELOR_OFFERED = "If you like, you can ask a counselor. Just write: I want to talk to a person."
_TRY_OTHER_WORDS = "Try other words, or ask at a counseling center near you."
_TRY_LATER = "Please try again in a few minutes."
_UNTRANSLATED = "No translation is available right now. The quote is in {language}."
_MACHINE_TRANSLATED = "This is a machine translation and may contain mistakes."
_PARTLY_ANSWERED = (
    "I could answer only one of your questions. Please send the other one on its own."
)
_BUSY = "There are many questions right now. Please wait a moment."

_FIRST_ADVICE = {
    Danger.VIOLENCE: (_GET_TO_SAFETY,),
    Danger.FIRE: (_GET_TO_SAFETY,),
    Danger.SUICIDE: (_NOT_ALONE,),
    Danger.MEDICAL: (),
}


def emergency_reply(danger: Danger, language: str, rules: RegionRules) -> Reply:
    """The message holds the numbers, one a line, for clients that show nothing else."""
    handoff = rules.handoff is not HandoffPolicy.OFF
    numbers = emergency_numbers(language, rules, danger)
    closing = (
        (_CANNOT_SEND_HELP, _PASSED_ON_AS_URGENT)
        if handoff and rules.staffed
        else (_CANNOT_SEND_HELP,)
    )
    lines = (
        _say(language, *_FIRST_ADVICE[danger], _CALL_NOW),
        *(_number_line(number, language) for number in numbers),
        _say(language, *closing),
    )
    return Reply(
        outcome=Outcome.EMERGENCY,
        language=language,
        handoff=handoff,
        message="\n".join(lines),
        danger=danger,
        numbers=numbers,
    )


def human_reply(language: str, rules: RegionRules) -> Reply:
    handoff = rules.handoff is not HandoffPolicy.OFF
    message = _say(language, _PASSED_ON if handoff and rules.staffed else _NO_COUNSELORS)
    return Reply(outcome=Outcome.HUMAN, language=language, handoff=handoff, message=message)


def smalltalk_reply(language: str, *, closing: bool = False) -> Reply:
    """Answer a greeting or, with `closing`, thanks and goodbyes."""
    message = _say(language, _FAREWELL if closing else _GREETING)
    return Reply(outcome=Outcome.SMALLTALK, language=language, message=message)


def unclear_reply(language: str) -> Reply:
    message = _say(language, _UNCLEAR)
    return Reply(
        outcome=Outcome.NO_ANSWER, language=language, reason=Reason.UNCLEAR, message=message
    )


def choices_reply(language: str, choices: tuple[Choice, ...], rules: RegionRules) -> Reply:
    """Opens no case, so it says how to get a person."""
    way_out = _TRY_OTHER_WORDS if rules.handoff is HandoffPolicy.OFF else _COUNSELOR_OFFERED
    return Reply(
        outcome=Outcome.NO_ANSWER,
        language=language,
        reason=Reason.UNCLEAR,
        message=_say(language, _WHICH_ONE, way_out),
        choices=choices,
    )


def not_found_reply(language: str, rules: RegionRules) -> Reply:
    return _no_answer(Reason.NOT_FOUND, language, rules, _NOT_FOUND, _TRY_OTHER_WORDS)


def stage_failed_reply(language: str, rules: RegionRules) -> Reply:
    return _no_answer(Reason.STAGE_FAILED, language, rules, _STAGE_FAILED, _TRY_LATER)


def untranslated_notice(language: str, quoted_language: str) -> str:
    return _say(language, _UNTRANSLATED).format(language=_name_of(quoted_language, language))


def machine_translated_notice(language: str) -> str:
    return _say(language, _MACHINE_TRANSLATED)


def depends_on_status_notice(language: str) -> str:
    return _say(language, _DEPENDS_ON_STATUS)


def partly_answered_notice(language: str) -> str:
    return _say(language, _PARTLY_ANSWERED)


def busy_notice(language: str) -> str:
    return _say(language, _BUSY)


def _no_answer(
    reason: Reason, language: str, rules: RegionRules, cause: str, self_help: str
) -> Reply:
    next_step = {
        HandoffPolicy.AUTOMATIC: _PASSED_ON,
        HandoffPolicy.OFFERED: _COUNSELOR_OFFERED,
        HandoffPolicy.OFF: self_help,
    }[rules.promised]
    return Reply(
        outcome=Outcome.NO_ANSWER,
        language=language,
        reason=reason,
        handoff=rules.handoff is HandoffPolicy.AUTOMATIC,
        message=_say(language, cause, next_step),
    )


def _say(language: str, *sentences: str) -> str:
    texts = catalogue("notices", language)
    return " ".join(texts.gettext(sentence) for sentence in sentences)


def _number_line(number: EmergencyNumber, language: str) -> str:
    if languages.is_right_to_left(language):
        # Left to itself, right-to-left text shows "116 117" as "117 116".
        return (
            f"{number.label}: \N{LEFT-TO-RIGHT ISOLATE}{number.number}\N{POP DIRECTIONAL ISOLATE}"
        )
    return f"{number.label}: {number.number}"


def _name_of(named: str, language: str) -> str:
    """The name of a language, in the language that the notices for this reader are in."""
    reader = languages.base(language)
    if reader not in catalogue_languages("notices"):
        reader = SOURCE_LANGUAGE
    names = Locale.parse(_locale_code(reader)).languages
    return str(names.get(_locale_code(languages.base(named)), named))


def _locale_code(base: str) -> str:
    return "ku" if base == "kmr" else base

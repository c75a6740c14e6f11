"""Answers about the chat itself. `docs/privacy.md` is what makes those on privacy true."""

from collections.abc import Iterator

from omos.answering.localised_text import say
from omos.answering.notices import counselors, files
from omos.domain import OPEN_CASE_GRACE, About, HandoffPolicy, Outcome, RegionRules, Reply
from omos.language.catalogues import catalogue

_ROBOT = "I am a computer program, not a person. I answer with quotes from your region's guide."
_FREE = "This chat is free of charge."
_NO_NAME = "You do not have to give your name."
_NOT_TO_AUTHORITIES = "I pass nothing on to the immigration office or the police."
_COUNSELORS_READ = "If your chat is passed on, the counselors of your region can read it."
_OPERATOR_READS = "Those who run this chat have technical access to the messages."
_SENT_OUTSIDE = "An outside service also receives the messages, for example to translate them."
_DELETED_AFTER = "The chat is deleted automatically. Days after the last message: {days}."
_KEPT_LONGER = (
    "If it is still open with the counselors, it is kept up to {days} days longer. "
    "If you have an appointment, it is kept until that is past."
)
_DELETE_NOW = "In the web chat you can delete it at once: open the menu and choose “{button}”."
_KEPT_ELSEWHERE = (
    "The provider of this app stores the chat. "
    "Its privacy policy says who can read it and how to have it deleted."
)
_PRIVACY_POLICY = "Privacy policy: {url}"
_AT_ONCE = "I answer automatically, day and night."
_PERSON_TAKES_TIME = "A reply from a counselor can take some time. It appears here in the chat."
_LANGUAGES = (
    "You can write in your own language. I understand many languages, but not all equally well. "
    "If the guide is not available in yours, you get a machine translation or the German text."
)
# As the chat page's catalogue has it.
_DELETE_BUTTON = "Delete chat"


def about_reply(about: About, language: str, rules: RegionRules) -> Reply:
    tell = {
        About.ROBOT: _robot,
        About.COST: _cost,
        About.PRIVACY: _privacy,
        About.WAIT: _wait,
        About.LANGUAGES: _languages,
        About.DELETION: _deletion,
        About.WRITING: _writing,
    }[about]
    message = "\n".join(filter(None, tell(language, rules)))
    return Reply(outcome=Outcome.SMALLTALK, language=language, message=message, about=about)


def _robot(language: str, rules: RegionRules) -> Iterator[str | None]:
    yield say(language, _ROBOT)
    is_promised = counselors.are_promised(rules)
    yield say(language, counselors.OFFERED if is_promised else counselors.NO_COUNSELORS)


def _cost(language: str, rules: RegionRules) -> Iterator[str | None]:
    yield say(language, _FREE)


def _languages(language: str, rules: RegionRules) -> Iterator[str | None]:
    yield say(language, _LANGUAGES)


def _writing(language: str, rules: RegionRules) -> Iterator[str | None]:
    yield (files.text_and_files_notice if rules.attachments else files.only_text_notice)(language)


def _wait(language: str, rules: RegionRules) -> Iterator[str | None]:
    if not counselors.are_promised(rules):
        yield say(language, _AT_ONCE, counselors.NO_COUNSELORS)
        return
    yield say(language, _AT_ONCE, _PERSON_TAKES_TIME)
    yield counselors.next_opening(language, rules)
    yield counselors.opening_hours(language, rules)


def _privacy(language: str, rules: RegionRules) -> Iterator[str | None]:
    yield say(language, _NO_NAME, _NOT_TO_AUTHORITIES)
    # A case that opens while there is no counselor is read by the first one who comes.
    counselors_read = () if rules.handoff is HandoffPolicy.OFF else (_COUNSELORS_READ,)
    outside = (_SENT_OUTSIDE,) if rules.sent_outside else ()
    yield say(language, *counselors_read, _OPERATOR_READS, *outside)
    yield _retention(language, rules)
    yield rules.privacy_url and say(language, _PRIVACY_POLICY).format(url=rules.privacy_url)


def _deletion(language: str, rules: RegionRules) -> Iterator[str | None]:
    if rules.retention_days is not None:
        button = catalogue("chat", language).gettext(_DELETE_BUTTON)
        yield say(language, _DELETE_NOW).format(button=button)
    yield _retention(language, rules)


def _retention(language: str, rules: RegionRules) -> str:
    if rules.retention_days is None:
        return say(language, _KEPT_ELSEWHERE)
    deleted = say(language, _DELETED_AFTER).format(days=rules.retention_days)
    return f"{deleted} {say(language, _KEPT_LONGER).format(days=OPEN_CASE_GRACE.days)}"

"""What is said about sending files: that one may, and why one is refused."""

import re

from omos.answering.localised_text import digits, say, with_line
from omos.domain import Question, Reply
from omos.language.writing import writing_of
from omos.letters.admission import MAX_MEGABYTES, MAX_MEGAPIXELS, MAX_PAGES, Refusal

_ONLY_TEXT = (
    "This chat takes only text: no calls, voice messages or photos. "
    "If typing is hard, use the microphone on your phone's keyboard."
)
_TEXT_AND_FILES = (
    "You can write and send photos or PDF files, but no calls or voice messages. "
    "If typing is hard, use the microphone on your phone's keyboard."
)
_SHOW_THE_LETTER = "You can send me a photo or a PDF of the letter."
_NO_ROOM = "This chat has no room for more files."
_TOO_LARGE = "The file is too large."
_LIMIT = "The limit is {limit}."
_DAMAGED = "The file is damaged or empty."
_PHOTOS_INSTEAD = "Please send photos of the pages."
_REFUSALS = {
    Refusal.EMPTY: (_DAMAGED, _PHOTOS_INSTEAD),
    Refusal.DAMAGED: (_DAMAGED, _PHOTOS_INSTEAD),
    Refusal.UNSUPPORTED: ("I can only take photos and PDF files.",),
    Refusal.ENCRYPTED: ("The PDF is protected by a password.", _PHOTOS_INSTEAD),
    Refusal.TOO_LARGE: (_TOO_LARGE, _LIMIT),
    Refusal.TOO_MANY_PIXELS: (_TOO_LARGE, _LIMIT),
    Refusal.TOO_MANY_PAGES: ("There are too many pages.", _LIMIT),
    Refusal.TOO_DEMANDING: (_TOO_LARGE, _PHOTOS_INSTEAD),
}
_LIMITS = {
    Refusal.TOO_LARGE: f"{MAX_MEGABYTES} MB",
    Refusal.TOO_MANY_PIXELS: f"{MAX_MEGAPIXELS} MP",
    Refusal.TOO_MANY_PAGES: str(MAX_PAGES),
}
_HELP_WITH_LETTERS = "forms_help"
# Here a letter is one that the asker is to write or to post.
_OWN_LETTERS = frozenset({"job_application", "letterbox_post"})


def refusal_notice(refusal: Refusal, language: str) -> str:
    limit = digits(_LIMITS.get(refusal, ""), language)
    return say(language, *_REFUSALS[refusal]).format(limit=limit)


def no_room_notice(language: str) -> str:
    return say(language, _NO_ROOM)


def only_text_notice(language: str) -> str:
    return say(language, _ONLY_TEXT)


def text_and_files_notice(language: str) -> str:
    return say(language, _TEXT_AND_FILES)


def with_invitation(reply: Reply, question: Question) -> Reply:
    """Tells someone who speaks of a letter, and has shown none, that they can."""
    if question.enclosure or not question.rules.attachments or reply.need in _OWN_LETTERS:
        return reply
    needs = {reply.need, *(choice.need for choice in reply.choices)}
    word = writing_of(question.written_in or reply.language).mail
    if _HELP_WITH_LETTERS in needs or (word and re.search(rf"\b({word})\b", question.text.lower())):
        return with_line(reply, say(reply.language, _SHOW_THE_LETTER))
    return reply

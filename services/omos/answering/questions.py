"""Works out what a message asks: one thing, two things, or more about the last thing."""

import re
import unicodedata
from collections.abc import Callable

from omos.answering.follow_ups import leans_on_context
from omos.answering.ports import Search
from omos.domain import Question
from omos.translator.detection import message_language

_MOST_SEARCHES = 3
_REMEMBERED_MESSAGES = 4
_WORDS_THAT_STAND_ALONE = 5
_WORDS_OF_A_STORY = 24
_SENTENCE_END = re.compile(r"(?<=[?؟፧])\s*|(?<=[^\W\d]{3}[.!])\s+|\n+")


def searches_for(
    question: Question,
    is_a_question: Callable[[str], bool],
    respell_earlier: Callable[[str], str] = str,
) -> tuple[Search, ...]:
    """One search for each thing asked, each of which makes sense alone."""

    def is_follow_up(text: str) -> bool:
        return leans_on_context(text, message_language(text, question.ui_language))

    text = tidied(question.text)
    parts = _parts(text)
    if len(parts) > 1:
        # "Hello, how are you?" asks nothing of the guide.
        parts = [part for part in parts if is_a_question(part)] or [text]
    recent = (
        tidied(respell_earlier(m)) for m in reversed(question.history[-_REMEMBERED_MESSAGES:])
    )
    earlier = (m for m in recent if m and not is_follow_up(m) and is_a_question(m))

    searches: list[str] = []
    topic = None
    for part in parts:
        if not is_follow_up(part):
            topic = part
        elif topic := topic or next(earlier, None):
            part = f"{ending(topic) or topic} {part}"
        searches.append(part)
    # What is asked beyond the limit joins the last search, so that nothing is dropped unread.
    kept, last = searches[: _MOST_SEARCHES - 1], searches[_MOST_SEARCHES - 1 :]
    return tuple(Search(text=search) for search in (*kept, " ".join(last)) if search)


def tidied(text: str) -> str:
    """The text as the models know it: composed, not in capitals, with single marks."""
    text = unicodedata.normalize("NFKC", text)
    if sum(map(str.isupper, text)) > max(5, 2 * sum(map(str.islower, text))):
        text = text.replace("İ", "i").capitalize()
    return re.sub(r"([?؟!])[?؟!]+", r"\1", text).strip()


def ending(text: str) -> str | None:
    """The last sentences of a long story, where its question is; None for a short message."""
    sentences = _sentences(text)
    return " ".join(sentences[-2:]) if len(sentences) > 3 else None


def bare_question(text: str) -> str:
    """The one question in a message, without what is said around it; else the whole message."""
    questions = [sentence for sentence in _sentences(text) if sentence.endswith(("?", "؟", "፧"))]
    bare = questions[0].rpartition(": ")[2] if len(questions) == 1 else text
    # "What can I do?" means nothing without the rest.
    return bare if len(bare.split()) >= _WORDS_THAT_STAND_ALONE else text


def as_read(text: str) -> str:
    """A story has helped to find the pages, but the reader would look for all of it in them."""
    if len(text.split()) <= _WORDS_OF_A_STORY:
        return text
    bare = bare_question(text)
    return bare if bare != text else ending(text) or text


def _sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def _parts(text: str) -> list[str]:
    """Each question with the statements that lead up to it; the last also with those after it."""
    *questions, rest = re.split(r"(?<=[?؟፧])(?![a-z\d])", text)
    if questions:
        rest = questions.pop() + rest
    return [part.strip() for part in (*questions, rest)]

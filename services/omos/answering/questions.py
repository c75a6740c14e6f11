"""Works out what a message asks: one thing, two things, or more about the last thing."""

import re
import unicodedata
from collections.abc import Callable, Sequence

from omos.answering.follow_ups import FollowUps
from omos.answering.ports import Search
from omos.domain import Question

_MOST_SEARCHES = 3
_REMEMBERED_MESSAGES = 4
# Fewer words than this, as in "Right?" or "Wenn ja, wie?", lean on the question before them.
_OWN_QUESTION_WORDS = 4
_SENTENCE_END = re.compile(r"(?<=[?؟፧])\s*|(?<=[^\W\d]{3}[.!])\s+|\n+")


def searches_for(
    question: Question, follow_ups: FollowUps, is_a_question: Callable[[str], bool]
) -> tuple[Search, ...]:
    """One search for each thing asked, each of which makes sense alone."""
    text = tidied(question.text)
    if earlier := _earlier_topic(text, question.history, follow_ups, is_a_question):
        return (Search(text=f"{earlier} {text}"),)
    searches: list[str] = []
    for part in _parts(text):
        if searches and len(part.split()) < _OWN_QUESTION_WORDS:
            searches[-1] += f" {part}"
        elif searches and follow_ups.leans_on_context(part):
            searches.append(f"{searches[-1]} {part}")
        else:
            searches.append(part)
    if len(searches) > 1:
        # "Hello, how are you?" asks nothing of the guide.
        searches = [search for search in searches if is_a_question(search)] or [text]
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


def _sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def _parts(text: str) -> list[str]:
    """Each question with the statements that lead up to it; the last also with those after it."""
    parts = [part.strip() for part in re.split(r"(?<=[?؟፧])(?=\s|[^\W\da-z])", text)]
    parts = [part for part in parts if part]
    if len(parts) > 1 and not parts[-1].endswith(("?", "؟", "፧")):
        parts[-2:] = [" ".join(parts[-2:])]
    return parts


def _earlier_topic(
    text: str, history: Sequence[str], follow_ups: FollowUps, is_a_question: Callable[[str], bool]
) -> str | None:
    """The latest question that named a topic, if this one needs it."""
    if not history or not follow_ups.leans_on_context(text):
        return None
    for message in map(tidied, reversed(history[-_REMEMBERED_MESSAGES:])):
        if message and is_a_question(message) and not follow_ups.leans_on_context(message):
            return ending(message) or message
    return None

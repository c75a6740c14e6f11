"""Recognises a message that picks one of the choices that the bot has offered."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from sqlalchemy import Connection

from omos.domain import Choice, Guide, Question, Reply
from omos.needs.catalogue import catalogue
from omos.store.conversations import Author, latest_responses

# People try one choice, then another. Further back, the same words are their own.
_RECENT_RESPONSES = 6
# In the digits of any script.
_NUMBER = re.compile(r"(\d)[.)]?")


@dataclass(frozen=True, slots=True)
class Chosen:
    choice: Choice
    # That of the offer: a label may be German whatever the asker speaks.
    language: str


def chosen_by(db: Connection, conversation_id: int, text: str, sequence: int) -> Chosen | None:
    """What the message with this sequence number picks, by the exact label or by the number."""
    responses = latest_responses(db, conversation_id, before=sequence, count=_RECENT_RESPONSES)
    # What follows a counselor's message answers the counselor.
    by_bot = takewhile(lambda response: response.author is Author.BOT, responses)
    return _picked([each.reply for each in by_bot if each.reply], text)


def as_in_the_chat(
    question: Question, guide: Guide, answer: Callable[[Question], Reply]
) -> Question:
    """With no stored conversation, the last reply is made again if the text may pick from it."""
    labels = {title for need in catalogue().values() for title in need.titles.values()}
    labels |= {label for page in guide.pages.values() for label in (page.title, page.keywords)}
    text = question.text
    may_pick = _NUMBER.fullmatch(text) or {text, text.partition(": ")[2] or text} & labels
    if not (question.history and may_pick):
        return question
    *earlier, last = question.history
    chosen = _picked([answer(replace(question, text=last, history=tuple(earlier)))], text)
    if chosen is None:
        return question
    choice = chosen.choice
    return replace(question, text=choice.label, ui_language=chosen.language, choice=choice)


def _picked(replies: Sequence[Reply], text: str) -> Chosen | None:
    """The replies are the latest first."""
    offers = [reply for reply in replies if reply.choices]
    for offer in offers:
        for choice in offer.choices:
            if choice.label.strip() == text:
                return Chosen(choice, offer.language)
    number = _NUMBER.fullmatch(text)
    if offers and number and 1 <= int(number[1]) <= len(offers[0].choices):
        return Chosen(offers[0].choices[int(number[1]) - 1], offers[0].language)
    return None


def in_words(db: Connection, conversation_id: int, text: str, sequence: int) -> str:
    """The message, or the label where it is a choice's number."""
    chosen = _NUMBER.fullmatch(text) and chosen_by(db, conversation_id, text, sequence)
    return chosen.choice.label if chosen else text

"""Recognises a message that picks one of the choices that the bot has offered."""

import re
from dataclasses import dataclass
from itertools import takewhile

from sqlalchemy import Connection

from omos.domain import Choice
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
    offers = [each.reply for each in by_bot if each.reply and each.reply.choices]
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

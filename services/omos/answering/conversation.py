"""What earlier replies mean for the next one, in the chat and where no chat is stored."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from omos.answering.notices import offers_a_person, without_repetition
from omos.domain import Choice, Context, Offer, Question, Reply
from omos.triage.phrases import agrees

# People try one choice, then another. Further back, the same words are their own.
REPLIES_TO_PICK_FROM = 6
# What the bot has said in these is still on the screen.
REPLIES_IN_MIND = 3
# In the digits of any script.
CHOICE_NUMBER = re.compile(r"(\d)[.)]?")


@dataclass(frozen=True, slots=True)
class Chosen:
    choice: Choice
    # That of the offer: a label may be German whatever the asker speaks.
    language: str


def picked(replies: Sequence[Reply], text: str) -> Chosen | None:
    """What the text picks, by its label, its number or a yes. The latest reply comes first."""
    offers = [reply for reply in replies if reply.choices]
    for offer in offers:
        for choice in offer.choices:
            if choice.label.strip() == text:
                return Chosen(choice, offer.language)
    if replies and len(replies[0].choices) == 1 and agrees(text):
        return Chosen(replies[0].choices[0], replies[0].language)
    number = CHOICE_NUMBER.fullmatch(text)
    if offers and number and 1 <= int(number[1]) <= len(offers[0].choices):
        return Chosen(offers[0].choices[int(number[1]) - 1], offers[0].language)
    return None


def as_tap(question: Question, chosen: Chosen | None) -> Question:
    if chosen is None:
        return question
    return replace(
        question,
        text=chosen.choice.label,
        ui_language=chosen.language,
        language=chosen.language,
        written_in=None,
        choice=chosen.choice,
    )


def after_reply(context: Context, reply: Reply) -> Context:
    if reply.choices:
        offered = tuple(choice.need for choice in reply.choices if choice.need)
        return replace(context, needs=context.needs or offered, offer=Offer.CHOICES)
    return replace(context, offer=Offer.PERSON if offers_a_person(reply) else None)


def last_reply(question: Question, answer: Callable[[Question], Reply]) -> Reply:
    """Answers the history message by message, and then the question, as the chat would."""
    earlier = (
        replace(question, text=text, language=None, written_in=None, choice=None, enclosure=None)
        for text in question.history
    )
    replies: list[Reply] = []
    context = question.context
    for asked in (*earlier, question):
        chosen = picked(replies[:REPLIES_TO_PICK_FROM], asked.text)
        reply = answer(as_tap(replace(asked, history=(), context=context), chosen))
        is_waiting = any(each.handoff for each in replies)
        recent = replies[:REPLIES_IN_MIND]
        replies.insert(0, without_repetition(reply, recent, question.rules, is_waiting=is_waiting))
        context = reply.context or context
    return replies[0]

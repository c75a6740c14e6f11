"""Reads a message against what the conversation has established.

A message with a need of its own is searched for alone, or after the self-descriptions that led up
to it. A follow-up is joined to the topic, whose need then counts as likelier, or after a correction
as unlikely. An off-topic message leaves the topic as it is. A bare yes or no takes or declines the
one choice, or the person, that was offered.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

from omos.answering.interpreter import LEANING, Interpreter, as_expected
from omos.answering.ports import Search
from omos.answering.questions import ending, is_story, questions_in
from omos.domain import Context
from omos.guide.audiences import Group
from omos.language.ages import own_age_of_a_minor
from omos.language.sentences import clauses
from omos.language.tidy_text import tidied
from omos.needs.recognition import NoNeed, Recognition, vague
from omos.triage.check import Triage
from omos.triage.phrases import agrees
from omos.triage.verdict import GRAVE, Bearing, Intent

_MOST_SEARCHES = 3
_LIKELIER_THAN_NOT = 0.5
_LIKELY = 0.7
_SURE = 0.9
# Taken for a follow-up, a correction would get the very answer that it rejects.
_CORRECTION_CHANCE = 0.25
# How much likelier a follow-up, and a correction, are to have the need that was in hand.
_KEPT = 5
_CORRECTED = 0.05
# The same for a need that the correction alone points to.
_HINTED = 20
# The encoder reads only a text's beginning, and must still reach the new message.
_KEPT_PIECES = 3
_PIECE_CHARACTERS = 240
_ASIDE_CHARACTERS = 80


class _Role(Enum):
    TOPIC = auto()
    # "My son is four."
    SITUATION = auto()
    # "And in the evening?"
    FOLLOW_UP = auto()
    # "No, for my daughter."
    CORRECTION = auto()
    OFF_TOPIC = auto()


@dataclass(frozen=True, slots=True)
class Dialogue:
    check: Triage
    interpreter: Interpreter

    def searches(self, text: str, context: Context) -> tuple[list[Search], Context]:
        """One for each thing asked, each of which makes sense alone; and the context after them."""
        text = tidied(text)
        parts = questions_in(text)
        if len(parts) > 1:
            parts = [part for part in parts if not self._is_aside(part)] or [text]
        # What is asked beyond the limit joins the last search, so that nothing is dropped unread.
        parts[_MOST_SEARCHES - 1 :] = filter(None, [" ".join(parts[_MOST_SEARCHES - 1 :])])
        context = self.after_aside(text, context)
        searches = []
        for part in parts:
            search, context = self._read_on(part, context)
            searches.append(search)
        return searches, replace(context, searched=tuple(search.text for search in searches))

    def again(self, context: Context) -> list[Search]:
        """The last message's searches."""
        expected = dict.fromkeys(context.needs, _KEPT)
        return [self._search(text, context, expected) for text in context.searched]

    def tapped(self, label: str, context: Context) -> tuple[list[Search], Context]:
        context = replace(_of_the_asker(context), topic=(label,), searched=(label,))
        return [self._search(label, context, {})], context

    def after_aside(self, text: str, context: Context) -> Context:
        """Thanks or a request for a person leave the topic alone, but may state a status."""
        status = self.interpreter.recognise(tidied(text)).status or context.status
        age = own_age_of_a_minor(text) or context.age
        return replace(context, status=status, age=age, searched=())

    def _is_aside(self, part: str) -> bool:
        """Such as "Hello, how are you?", which asks nothing of the guide."""
        if len(part) > _ASIDE_CHARACTERS:
            return False
        intent = self.check.check(part, follows_a_question=True).intent
        return intent not in (Intent.QUESTION, *GRAVE)

    def _read_on(self, part: str, context: Context) -> tuple[Search, Context]:
        own = self.interpreter.recognise(part)
        role = _role(part, own, self.check.bearings(part), context)
        context = replace(context, status=own.status or context.status)
        if role is _Role.OFF_TOPIC:
            return replace(self._search(part, context, {}), is_off_topic=True), context
        if role is _Role.TOPIC:
            # Beside a situation, a bare "money" would no longer get its topic's choices.
            is_vague = next(iter(own.chances)) in map(vague, own.topics)
            context = replace(_of_the_asker(context), topic=() if is_vague else context.situation)

        expected: dict[str, float] = dict.fromkeys(context.needs, _KEPT)
        if role is _Role.CORRECTION:
            expected = _hinted_at(own) | dict.fromkeys(context.needs, _CORRECTED)
        search = self._search(" ".join((*context.topic, part)), context, expected)
        needs = _clear_need(as_expected(self.interpreter.recognise(search.text), expected))
        piece = (ending(part) or part)[-_PIECE_CHARACTERS:]
        topic, situation = context.topic, (*context.situation, piece)[-_KEPT_PIECES:]
        if role is _Role.TOPIC:
            topic = (" ".join((*topic, piece))[-2 * _PIECE_CHARACTERS :],)
        # "What does it cost?" leaves the topic as it was, and would only blur the next follow-up.
        elif role is not _Role.FOLLOW_UP or own.groups or not needs or needs != context.needs:
            topic = (*topic[:1], *(*topic[1:], piece)[1 - _KEPT_PIECES :])
        situation = situation if role is _Role.SITUATION else ()
        return search, replace(context, topic=topic, situation=situation, needs=needs)

    def _search(self, text: str, context: Context, expected: Mapping[str, float]) -> Search:
        return Search(
            text=text,
            vector=tuple(self.interpreter.embedder.embed([text])[0].tolist()),
            expected=expected,
            status=Group(context.status) if context.status else None,
            age=context.age,
        )


def _of_the_asker(context: Context) -> Context:
    """What outlasts a topic."""
    return Context(status=context.status, age=context.age)


def _role(
    text: str, recognition: Recognition, bearings: Mapping[Bearing, float], context: Context
) -> _Role:
    if bearings[Bearing.OFF_TOPIC] >= _LIKELIER_THAN_NOT:
        return _Role.OFF_TOPIC
    own = [chance for label, chance in recognition.chances.items() if label not in LEANING]
    # A story may be torn between two needs, and still need nothing before it.
    clarity = sum(own) if is_story(text) else max(own)
    opens_with_no = any(agrees(clause) is False for clause in clauses(text)[:1])
    if opens_with_no or bearings[Bearing.CORRECTION] >= _CORRECTION_CHANCE:
        return _Role.TOPIC if clarity >= _SURE else _Role.CORRECTION
    if recognition.chances[NoNeed.SITUATION] >= _LIKELIER_THAN_NOT:
        return _Role.SITUATION
    may_go_on = any(recognition.chances.get(need, 0) >= 1 - _SURE for need in context.needs)
    if may_go_on and clarity < _LIKELY:
        return _Role.FOLLOW_UP
    is_clear = clarity >= _LIKELIER_THAN_NOT or max(recognition.topics.values()) >= _LIKELY
    # The plainer its own need, the less it takes to drop the old one.
    is_own = bearings[Bearing.OWN] >= (_LIKELY if is_clear else _SURE)
    return _Role.TOPIC if is_own else _Role.FOLLOW_UP


def _hinted_at(recognition: Recognition) -> dict[str, float]:
    total = sum(recognition.needs.values())
    return {need: 1 + _HINTED * chance / total for need, chance in recognition.needs.items()}


def _clear_need(recognition: Recognition) -> tuple[str, ...]:
    return tuple(need for need, c in recognition.needs.items() if c > _LIKELIER_THAN_NOT)

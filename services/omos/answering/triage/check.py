"""Answers the messages that must not go to the search."""

from collections.abc import Sequence

from omos.answering import notices
from omos.answering.triage.classifier import Chances, Classifier
from omos.answering.triage.examples import Intent
from omos.answering.triage.features import windows
from omos.answering.triage.gibberish import could_be_mashing, is_wordless
from omos.answering.triage.wording import danger_in
from omos.domain import Danger, Question, Reply
from omos.retriever.ports import Embedder

# Chosen by cross-validation.
# A needless list of numbers costs little beside a missed emergency, so this one is low.
_DANGER_CHANCE = 0.2
# A long message has many parts, each of them a chance for a false alarm.
_DANGER_CHANCE_IN_PART = 0.5
_HUMAN_CHANCE = 0.25
_HUMAN_CHANCE_IN_PART = 0.75
_SMALLTALK_CHANCE = 0.35
_QUESTION_CHANCE_IN_PART = 0.8
_GIBBERISH_CHANCE = 0.7


class Triage:
    def __init__(self, classifier: Classifier, embedder: Embedder) -> None:
        self._classifier = classifier
        self._embedder = embedder

    def check(self, question: Question, language: str) -> Reply | None:
        """The reply to anything but an ordinary question; None means: go on and search."""
        text = question.text
        if danger := danger_in(text):
            return notices.emergency_reply(danger, language, question.rules)
        if is_wordless(text):
            return notices.unclear_reply(language)

        whole, *parts = self._classifier.chances(windows(text), self._embedder)
        if danger := _likely_danger(whole, parts):
            return notices.emergency_reply(danger, language, question.rules)
        if _asks_for_person(whole, parts):
            return notices.human_reply(language, question.rules)
        if _is_smalltalk(whole, parts):
            closing = whole[Intent.THANKS] > whole[Intent.GREETING]
            return notices.smalltalk_reply(language, closing=closing)
        if whole[Intent.GIBBERISH] >= _GIBBERISH_CHANCE and could_be_mashing(text):
            return notices.unclear_reply(language)
        return None


def _likely_danger(whole: Chances, parts: Sequence[Chances]) -> Danger | None:
    alarming = [part for part in parts if _chance_of_danger(part) >= _DANGER_CHANCE_IN_PART]
    if _chance_of_danger(whole) >= _DANGER_CHANCE:
        alarming.append(whole)
    if not alarming:
        return None
    return max(Danger, key=lambda danger: max(each[Intent(danger)] for each in alarming))


def _chance_of_danger(chances: Chances) -> float:
    return sum(chances[Intent(danger)] for danger in Danger)


def _asks_for_person(whole: Chances, parts: Sequence[Chances]) -> bool:
    # Thanks for a counselor's help look a little like asking for one.
    if whole[Intent.HUMAN] >= max(_HUMAN_CHANCE, whole[Intent.THANKS]):
        return True
    return any(part[Intent.HUMAN] >= _HUMAN_CHANCE_IN_PART for part in parts)


def _is_smalltalk(whole: Chances, parts: Sequence[Chances]) -> bool:
    """However long the greeting, a question after it makes the message a question."""
    if any(part[Intent.QUESTION] >= _QUESTION_CHANCE_IN_PART for part in parts):
        return False
    return whole[Intent.GREETING] + whole[Intent.THANKS] >= _SMALLTALK_CHANCE

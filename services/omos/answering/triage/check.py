"""Answers the messages that must not go to the search."""

from collections.abc import Sequence

from omos.answering import notices
from omos.answering.triage.classifier import Chances, Classifier
from omos.answering.triage.examples import Intent
from omos.answering.triage.features import windows
from omos.answering.triage.gibberish import could_be_mashing, is_wordless
from omos.answering.triage.smalltalk import nearest_courtesy
from omos.answering.triage.wording import danger_in, is_transliterated_question, wants_person
from omos.domain import Danger, Question, Reply
from omos.retriever.ports import Embedder
from omos.translator.detection import emergency_language

# A needless list of numbers costs little beside a missed emergency, so this one is low.
_DANGER_CHANCE = 0.2
# The embedding model cannot read transliteration, so there a low chance is mostly noise.
_DANGER_CHANCE_IN_TRANSLITERATED_QUESTION = 0.5
# A long message has many parts, each of them a chance for a false alarm.
_DANGER_CHANCE_IN_PART = 0.6
_HUMAN_CHANCE = 0.25
_HUMAN_CHANCE_IN_PART = 0.75
_SMALLTALK_CHANCE = 0.35
_QUESTION_CHANCE_IN_PART = 0.8
_GIBBERISH_CHANCE = 0.6
_SAME_SPELLING = 0.9
_SIMILAR_SPELLING = 0.7


class Triage:
    def __init__(self, classifier: Classifier, embedder: Embedder) -> None:
        self._classifier = classifier
        self._embedder = embedder

    def check(self, question: Question, language: str) -> Reply | None:
        """The reply to anything but an ordinary question; None means: go on and search."""
        text = question.text
        if danger := danger_in(text):
            return _emergency_reply(danger, question, language)
        if is_wordless(text):
            return notices.unclear_reply(language)
        # In Latin letters, the embedding model cannot tell an Arabic greeting from a cry for help.
        nearest, likeness = nearest_courtesy(text)
        if likeness == 1:
            return notices.smalltalk_reply(language, closing=nearest is Intent.THANKS)

        whole, *parts = self._classifier.chances(windows(text), self._embedder)
        if danger := _likely_danger(text, whole, parts):
            return _emergency_reply(danger, question, language)
        if _asks_for_person(text, whole, parts):
            return notices.human_reply(language, question.rules)
        if courtesy := _courtesy(text, whole, parts):
            return notices.smalltalk_reply(language, closing=courtesy is Intent.THANKS)
        if whole[Intent.GIBBERISH] >= _GIBBERISH_CHANCE and could_be_mashing(text):
            return notices.unclear_reply(language)
        return None


def _emergency_reply(danger: Danger, question: Question, language: str) -> Reply:
    language = emergency_language(question.text, language)
    return notices.emergency_reply(danger, language, question.rules)


def _likely_danger(text: str, whole: Chances, parts: Sequence[Chances]) -> Danger | None:
    alarming = [part for part in parts if _chance_of_danger(part) >= _DANGER_CHANCE_IN_PART]
    is_noisy = is_transliterated_question(text)
    threshold = _DANGER_CHANCE_IN_TRANSLITERATED_QUESTION if is_noisy else _DANGER_CHANCE
    # A hint at danger often sounds like a wish for somebody, so only a plain request counts fully.
    request = whole[Intent.HUMAN] if wants_person(text) else whole[Intent.HUMAN] / 2
    if _chance_of_danger(whole) >= max(threshold, request):
        alarming.append(whole)
    if not alarming:
        return None
    return max(Danger, key=lambda danger: max(each[Intent(danger)] for each in alarming))


def _chance_of_danger(chances: Chances) -> float:
    return sum(chances[Intent(danger)] for danger in Danger)


def _asks_for_person(text: str, whole: Chances, parts: Sequence[Chances]) -> bool:
    # The embedding model is nearly deaf to "not", so plain words come first.
    if (wanted := wants_person(text)) is not None:
        return wanted
    # Thanks for a counselor's help look a little like asking for one.
    if whole[Intent.HUMAN] >= max(_HUMAN_CHANCE, whole[Intent.THANKS]):
        return True
    return any(part[Intent.HUMAN] >= _HUMAN_CHANCE_IN_PART for part in parts)


def _courtesy(text: str, whole: Chances, parts: Sequence[Chances]) -> Intent | None:
    """Greeting or thanks, if the message is no more than that."""
    words = len(text.split())
    nearest, likeness = nearest_courtesy(text)
    if words <= 2 and likeness >= _SAME_SPELLING:
        return nearest
    if words == 1 and likeness < _SIMILAR_SPELLING:
        return None
    if any(part[Intent.QUESTION] >= _QUESTION_CHANCE_IN_PART for part in parts):
        return None
    if whole[Intent.GREETING] + whole[Intent.THANKS] < _SMALLTALK_CHANCE:
        return None
    return max(Intent.GREETING, Intent.THANKS, key=whole.__getitem__)

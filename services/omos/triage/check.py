"""Says what kind of message it is, before any search."""

from collections.abc import Collection, Sequence

from omos.inference.ports import Embedder
from omos.triage.classifier import Chances, Classifier
from omos.triage.features import windows
from omos.triage.gibberish import could_be_mashing, is_wordless
from omos.triage.phrases import danger_in, is_cry, wants_person
from omos.triage.smalltalk import nearest_courtesy
from omos.triage.verdict import ABOUT_THE_CHAT, COURTESIES, DANGERS, Intent, Verdict

# These say what we would rather get wrong; they are not measurements. A missed emergency costs
# as much as two false alarms, or ten calm lines with the numbers.
_ALARM_CHANCE = 1 / 3
_CALM_LINE_CHANCE = 1 / 11
_LIKELIER_THAN_NOT = 0.5
# A long message has many parts, each of them a chance for a false alarm.
_DOUBT_OF_A_PART = 6
_SAME_SPELLING = 0.9
_SIMILAR_SPELLING = 0.7


class Triage:
    def __init__(self, classifier: Classifier, embedder: Embedder) -> None:
        self._classifier = classifier
        self._embedder = embedder

    def check(self, text: str) -> Verdict:
        if plain := _by_wording(text):
            return Verdict(plain)
        chances = self._classifier.chances(windows(text), self._embedder)
        danger = _chance_anywhere(DANGERS, chances)
        if danger >= _ALARM_CHANCE:
            return Verdict(max(DANGERS, key=lambda each: _chance_anywhere([each], chances)))
        return Verdict(_by_meaning(text, chances), may_be_danger=danger >= _CALM_LINE_CHANCE)


def _by_wording(text: str) -> Intent | None:
    if danger := danger_in(text):
        return Intent(danger)
    if is_cry(text):
        return Intent.CRY
    if is_wordless(text):
        return Intent.GIBBERISH
    # In Latin letters, the encoder cannot tell an Arabic greeting from a cry for help.
    nearest, likeness = nearest_courtesy(text)
    return nearest if likeness == 1 else None


def _by_meaning(text: str, chances: Sequence[Chances]) -> Intent:
    whole, *parts = chances
    if whole[Intent.CRY] >= _LIKELIER_THAN_NOT:
        return Intent.CRY
    is_grave = _chance_anywhere([Intent.HIGH_STAKES, *DANGERS], chances) >= _ALARM_CHANCE
    if is_grave and _chance_anywhere([Intent.HIGH_STAKES], chances) >= _ALARM_CHANCE / 2:
        return Intent.HIGH_STAKES
    if _asks_for_person(text, chances):
        return Intent.HUMAN
    # Whatever else it says, a message with a question in it goes to the search.
    if _chance_in_a_part([Intent.QUESTION], parts) >= _LIKELIER_THAN_NOT:
        return Intent.QUESTION
    for kinds in (ABOUT_THE_CHAT, [Intent.DISSATISFIED]):
        if sum(whole[each] for each in kinds) >= max(_ALARM_CHANCE, whole[Intent.QUESTION]):
            return max(kinds, key=whole.__getitem__)
    if whole[Intent.GIBBERISH] >= _LIKELIER_THAN_NOT and could_be_mashing(text):
        return Intent.GIBBERISH
    return _courtesy(text, whole) or Intent.QUESTION


def _chance_anywhere(intents: Collection[Intent], chances: Sequence[Chances]) -> float:
    whole, *parts = chances
    return max(sum(whole[each] for each in intents), _chance_in_a_part(intents, parts))


def _chance_in_a_part(intents: Collection[Intent], parts: Sequence[Chances]) -> float:
    best = max((sum(part[each] for each in intents) for part in parts), default=0.0)
    return best**_DOUBT_OF_A_PART


def _asks_for_person(text: str, chances: Sequence[Chances]) -> bool:
    # The encoder is nearly deaf to "not", so plain words come first.
    if (wanted := wants_person(text)) is not None:
        return wanted
    return _chance_anywhere([Intent.HUMAN], chances) >= _LIKELIER_THAN_NOT


def _courtesy(text: str, whole: Chances) -> Intent | None:
    """Greeting or thanks, if the message is no more than that."""
    words = len(text.split())
    nearest, likeness = nearest_courtesy(text)
    if words <= 2 and likeness >= _SAME_SPELLING:
        return nearest
    if words == 1 and likeness < _SIMILAR_SPELLING:
        return None
    if sum(whole[each] for each in COURTESIES) < _LIKELIER_THAN_NOT:
        return None
    return max(COURTESIES, key=whole.__getitem__)

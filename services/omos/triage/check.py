"""Says what kind of message it is, before any search."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate

from omos.inference.ports import Embedder
from omos.triage.classifier import Chances, Classifier
from omos.triage.features import parts_of
from omos.triage.gibberish import could_be_mashing, is_wordless
from omos.triage.phrases import danger_in, is_cry, wants_person
from omos.triage.smalltalk import nearest_courtesy
from omos.triage.verdict import ABOUT_THE_CHAT, COURTESIES, DANGERS, GRAVE, Bearing, Intent, Verdict

# These say what we would rather get wrong. They are low, since most lessons are ordinary questions.
_ALARM_CHANCE = 1 / 8
_GRAVE_CHANCE = 1 / 4
_LIKELY_ENOUGH = 1 / 3
_CALM_LINE_CHANCE = 1 / 20
_LIKELIER_THAN_NOT = 0.5
# A long message has many parts, each of them a chance for a false alarm.
_DOUBT_OF_A_PART = 2.5
# After a question, "Is it free?" is this much likelier to be about that question.
_PULL_OF_A_TOPIC = 8
_SAME_SPELLING = 0.9
_SIMILAR_SPELLING = 0.7
# What the encoder reads of one message beside the whole.
_CHARACTERS_A_PART = 35
# With no spaces a character is a token, so each part costs several times as much.
_UNSPACED_CHARACTERS_A_PART = 45
_LONGEST_USUAL_WORD = 20
_SPARE_PARTS = 6
_TIMES_READ = 1.5


@dataclass(frozen=True, slots=True)
class Triage:
    classifier: Classifier
    embedder: Embedder

    def check(self, text: str, *, follows_a_question: bool = False) -> Verdict:
        if plain := _by_wording(text):
            return Verdict(plain)
        chances = self.classifier.chances([text, *self._parts_worth_a_look(text)], self.embedder)
        danger = _chance_anywhere(DANGERS, chances)
        # A hint at danger often sounds like a wish for somebody.
        request = chances[0][Intent.HUMAN] * (1 if wants_person(text) else 0.5)
        if danger >= max(_ALARM_CHANCE, request):
            return Verdict(max(DANGERS, key=lambda each: _chance_anywhere([each], chances)))
        intent = _by_meaning(text, chances, _PULL_OF_A_TOPIC if follows_a_question else 1)
        return Verdict(intent, may_be_danger=danger >= _CALM_LINE_CHANCE)

    def grave_intent(self, joined: str) -> Intent | None:
        """What several messages plainly say together, where none of them says it alone."""
        (chances,) = self.classifier.chances([joined], self.embedder)
        if sum(chances[each] for each in GRAVE) < _LIKELIER_THAN_NOT:
            return None
        return max(GRAVE, key=chances.__getitem__)

    def bearings(self, text: str) -> dict[Bearing, float]:
        return self.classifier.bearings(text, self.embedder)

    def _parts_worth_a_look(self, text: str) -> list[str]:
        """Spelling judges all parts. The encoder gets as many as a story of this length has."""
        parts = parts_of(text)
        is_spaced = len(text) <= _LONGEST_USUAL_WORD * len(text.split())
        size = _CHARACTERS_A_PART if is_spaced else _UNSPACED_CHARACTERS_A_PART
        count = _SPARE_PARTS + len(text) // size
        room = _SPARE_PARTS * _CHARACTERS_A_PART + _TIMES_READ * len(text)
        if len(parts) <= count and sum(map(len, parts)) <= room:
            return parts
        ranked = self.classifier.ranked_by_spelling(parts, (*GRAVE, Intent.HUMAN))[:count]
        spent = accumulate(map(len, ranked))
        return [part for part, total in zip(ranked, spent, strict=True) if total <= room]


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


def _by_meaning(text: str, chances: Sequence[Chances], pull: float) -> Intent:
    whole, *parts = chances
    ordinary = pull * whole[Intent.QUESTION]
    if whole[Intent.CRY] >= max(_LIKELY_ENOUGH, ordinary):
        return Intent.CRY
    # One sentence of an everyday story often sounds like hardship, so it must be surer still.
    in_a_part = _chance_in_a_part(GRAVE, parts) ** 2
    is_grave = max(sum(whole[each] for each in GRAVE), in_a_part) >= _GRAVE_CHANCE
    if is_grave and _chance_anywhere([Intent.HIGH_STAKES], chances) >= _GRAVE_CHANCE / 2:
        return Intent.HIGH_STAKES
    if _asks_for_person(text, chances, pull):
        return Intent.HUMAN
    # Whatever else it says, a message with a question in it goes to the search.
    if _chance_in_a_part([Intent.QUESTION], parts) >= _LIKELIER_THAN_NOT:
        return Intent.QUESTION
    if sum(whole[each] for each in ABOUT_THE_CHAT) >= max(_LIKELY_ENOUGH, ordinary):
        return max(ABOUT_THE_CHAT, key=whole.__getitem__)
    if whole[Intent.DISSATISFIED] >= max(
        _LIKELY_ENOUGH, whole[Intent.QUESTION], whole[Intent.THANKS]
    ):
        return Intent.DISSATISFIED
    if whole[Intent.GIBBERISH] >= _LIKELY_ENOUGH and could_be_mashing(text):
        return Intent.GIBBERISH
    return _courtesy(text, whole) or Intent.QUESTION


def _chance_anywhere(intents: Collection[Intent], chances: Sequence[Chances]) -> float:
    whole, *parts = chances
    return max(sum(whole[each] for each in intents), _chance_in_a_part(intents, parts))


def _chance_in_a_part(intents: Collection[Intent], parts: Sequence[Chances]) -> float:
    best = max((sum(part[each] for each in intents) for part in parts), default=0.0)
    return float(best**_DOUBT_OF_A_PART)


def _asks_for_person(text: str, chances: Sequence[Chances], pull: float) -> bool:
    # The encoder is nearly deaf to "not", so plain words come first.
    if (wanted := wants_person(text)) is not None:
        return wanted
    whole, *parts = chances
    if whole[Intent.HUMAN] >= max(_LIKELY_ENOUGH, pull * whole[Intent.QUESTION] / 2):
        return True
    return _chance_in_a_part([Intent.HUMAN], parts) >= _LIKELIER_THAN_NOT


def _courtesy(text: str, whole: Chances) -> Intent | None:
    """Greeting or thanks, if the message is no more than that."""
    words = len(text.split())
    nearest, likeness = nearest_courtesy(text)
    if words <= 2 and likeness >= _SAME_SPELLING:
        return nearest
    if words == 1 and likeness < _SIMILAR_SPELLING:
        return None
    if sum(whole[each] for each in COURTESIES) < _LIKELY_ENOUGH:
        return None
    return max(COURTESIES, key=whole.__getitem__)

"""Greetings and thanks of a word or two, of which the embedding model understands too little."""

from functools import cache

from rapidfuzz import fuzz, process

from omos.triage.examples import written_examples
from omos.triage.spelling import fold
from omos.triage.verdict import Intent


def nearest_courtesy(text: str) -> tuple[Intent, float]:
    """Whether the most similarly spelled example greets or thanks, and how alike it is (0 to 1)."""
    courtesies = _courtesies()
    (nearest,) = process.extract(fold(text), list(courtesies), scorer=fuzz.ratio, limit=1)
    phrase, percent, _ = nearest
    return courtesies[phrase], percent / 100


@cache
def _courtesies() -> dict[str, Intent]:
    return {
        fold(example.text): example.intent
        for example in written_examples()
        if example.intent in {Intent.GREETING, Intent.THANKS}
    }

"""The labelled messages that the classifier learns from, and the ways people would mistype them.

A file `LANGUAGE.txt` has one message a line, below a verdict such as `[high_stakes]` or `[question:
follow_up]`. Those in the repository's `training/triage/` teach only the classifier, so that it sees
how unsure the encoder is of new wordings.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from anyascii import anyascii

from omos.triage.features import parts_of
from omos.triage.gibberish import KEYBOARDS
from omos.triage.verdict import Bearing, Intent

_EXAMPLES_DIR = Path(__file__).parent / "examples"
_MASHINGS_PER_KEYBOARD = 90


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    intent: Intent
    language: str
    # None where nobody has said.
    bearing: Bearing | None = None


def written_examples(folder: Path = _EXAMPLES_DIR) -> list[Example]:
    """Read `<language>.txt`: one message a line, below `[intent]` or `[question: bearing]`."""
    examples = []
    for path in sorted(folder.glob("*.txt")):
        intent, bearing = Intent.QUESTION, None
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                kind, _, finer = line.strip("[]").partition(": ")
                intent, bearing = Intent(kind), Bearing(finer) if finer else None
            elif line and not line.startswith("#"):
                examples.append(Example(line, intent, path.stem, bearing))
    return examples


def mashings() -> list[Example]:
    """What comes out when a hand wanders over a keyboard."""
    random = Random(0)
    return [
        Example(_mashing(rows, random), Intent.GIBBERISH, "")
        for rows in KEYBOARDS
        for _ in range(_MASHINGS_PER_KEYBOARD)
    ]


def variants(example: Example, greetings: Sequence[str]) -> list[str]:
    """Other texts with the same intent. They depend on the arguments alone."""
    text, random = example.text, Random(example.text)
    if example.intent is Intent.GIBBERISH:
        return []
    found = [_with_typo(text, random), _in_plain_letters(text)]
    if greetings and example.intent is not Intent.THANKS:
        found.append(f"{random.choice(greetings)}{random.choice([', ', ' ', '. '])}{text}")
    if example.intent is Intent.QUESTION:
        # A shorter part may be the greeting before the question.
        found += (part for part in parts_of(text) if len(part.split()) > 2)
    return [variant for variant in dict.fromkeys(found) if variant != text]


def _with_typo(text: str, random: Random) -> str:
    if len(text) < 5:
        return text + text[-1]
    at = random.randrange(1, len(text) - 1)
    slip = random.choice([text[at + 1], text[at + 1] + text[at], text[at] + text[at : at + 2]])
    return (text[:at] + slip + text[at + 2 :]).rstrip("?؟!.")


def _in_plain_letters(text: str) -> str:
    """Without diacritics, and with Cyrillic and Greek in Latin letters."""
    scripts = ("LATIN", "CYRILLIC", "GREEK")
    return "".join(
        anyascii(letter).replace("'", "")
        if unicodedata.name(letter, "").startswith(scripts)
        else letter
        for letter in text
    )


def _mashing(rows: Sequence[str], random: Random) -> str:
    def word() -> str:
        row, length = random.choice([*rows, rows[1]]), random.randint(5, 11)
        start = random.randrange(len(row) - 4)
        return random.choice(
            [
                row[start : start + length],
                row[:length],
                (row[start : start + random.randint(2, 4)] * length)[: length + 2],
                "".join(random.choices(rows[1], k=length + 1)),
                "".join(random.choices("".join(rows), k=length + 2)),
            ]
        )

    return " ".join(word() for _ in range(random.choice([1, 1, 2, 3])))

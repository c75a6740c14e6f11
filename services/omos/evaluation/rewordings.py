"""Rewrites a well-formed question the way people type: with typos, or as bare keywords."""

import random
import re

_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_SHORTEST_MISTYPED_WORD = 5
_TYPO_PROBABILITY = 1 / 3
_KEYWORD_COUNT = 3
# Frequent words of questions in de, en, fr, uk and ar. Very short ones lose by their length.
_FUNCTION_WORDS = frozenset(
    _WORD.findall(
        """
        welche welcher welches welchen welchem warum wann wieviel viele lange wohin woher wofür
        kann können muss müssen darf dürfen soll sollte sollten möchte gibt sind wird werden
        habe haben eine einen einem einer eines mein meine meinen meinem meiner mich sich wenn
        oder nicht noch auch dass nach über unter beim ohne zwischen während ich sie ihr ihre
        was wie wer der die das den dem des ein ist und für von bei mit man
        what which where when there should could would does have need want about with from that
        this they their your many much between during without how who can the and for are
        quel quels quelle quelles comment combien pourquoi quand faut peut peuvent puis-je dois-je
        peut-on doit-on faut-il est-ce existe-t-il sont dans pour avec sans être avoir faire entre
        quoi que qui les des une est
        який яка яке які яких яким якщо коли скільки чому можна можу може можуть потрібно треба
        повинен мені мене таке щоб для про при
        ماذا كيف أين متى لماذا التي الذي يمكن يمكنني يمكنك يجب هناك إذا على إلى هل ما هي هو في من عن
        """
    )
)


def with_typos(question: str, seed: int) -> str:
    """Mistype a third of the longer words, and at least one; always alike for the same seed."""
    # Seeded by the question, so that it reads the same in every set it belongs to.
    generator = random.Random(f"{seed} {question}")
    words = [
        match
        for match in _WORD.finditer(question)
        if len(match[0]) >= _SHORTEST_MISTYPED_WORD and len(set(filter(str.isalpha, match[0]))) > 1
    ]
    chosen = [match for match in words if generator.random() < _TYPO_PROBABILITY]
    for match in reversed(chosen or generator.sample(words, min(len(words), 1))):
        typed = _mistyped(match[0], generator)
        question = question[: match.start()] + typed + question[match.end() :]
    return question


def _mistyped(word: str, generator: random.Random) -> str:
    at = generator.randrange(1, len(word) - 1)
    before, letter, after = word[:at], word[at], word[at + 1 :]
    # Another letter of the same word is sure to be of the right script.
    other = generator.choice([each for each in word if each.isalpha() and each != letter])
    dropped = before + after
    doubled = before + letter + letter + after
    swapped = before + after[0] + letter + after[1:]
    replaced = before + other + after
    return generator.choice(
        [typo for typo in (dropped, doubled, swapped, replaced) if typo != word]
    )


def as_keywords(question: str) -> str:
    """Keep three words in lower case: names and German nouns first, then the longest."""
    words = [w for w in dict.fromkeys(_WORD.findall(question)) if w.lower() not in _FUNCTION_WORDS]

    def weight(word: str) -> tuple[bool, int]:
        return word[0].isupper() and len(word) > 2 and not question.startswith(word), len(word)

    kept = sorted(words, key=weight, reverse=True)[:_KEYWORD_COUNT]
    return " ".join(word.lower() for word in words if word in kept) or question

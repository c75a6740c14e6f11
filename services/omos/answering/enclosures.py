"""What is looked up for a message that comes with a letter.

The letter's words only name a need, and the guide is then asked that need's own question. So they
never reach the emergency checks, which would take "im Notfall" for one.
"""

from collections import Counter
from dataclasses import replace

from omos.answering.dialogue import Dialogue
from omos.answering.interpreter import Interpreter
from omos.answering.ports import Search
from omos.domain import Context, Enclosure, Legibility
from omos.needs.catalogue import Need, catalogue
from omos.triage.verdict import GRAVE, Intent, Verdict

_SURE = 0.8
# Enough where the letter also has one of the need's terms.
_LIKELIER_THAN_NOT = 0.5
_CERTAIN = 1e6
# What "What does this letter mean?" is taken for.
_OF_ANY_LETTER = frozenset(
    {"about_guide", "document_translation", "forms_help", "interpreter", "letterbox_post"}
)


def verdict_beside(enclosure: Enclosure, typed: Verdict) -> Verdict:
    """Beside a letter, "Do I have to pay?" is not about the chat, nor "Help!" about a danger."""
    if typed.intent is Intent.CRY and Legibility.READ in enclosure.pages:
        typed = Verdict(may_be_danger=True)
    if typed.intent in (*GRAVE, Intent.CRY, Intent.HUMAN):
        return typed
    intent = Intent.HIGH_STAKES if enclosure.is_high_stakes else Intent.QUESTION
    return replace(typed, intent=intent)


def searches_beside(
    enclosure: Enclosure, text: str, before: Context, dialogue: Dialogue
) -> tuple[list[Search], Context]:
    """For the letter's need, and for the message if it has a need of its own."""
    context = Context(status=before.status, age=before.age)
    context = dialogue.after_aside(text, context) if text else context
    searches: list[Search] = []
    if need := need_of(enclosure, dialogue.interpreter):
        (search,), context = dialogue.tapped(need.question(), context)
        searches.append(replace(search, expected={need.id: _CERTAIN}))
        context = replace(context, needs=(need.id,))
    if text and _asks_more(text, dialogue.interpreter):
        own, context = dialogue.searches(text, context)
        searches += own
    return searches, context


def need_of(enclosure: Enclosure, interpreter: Interpreter) -> Need | None:
    """None unless it is clear. A subject alone misleads: not every "Anhörung" is one on asylum."""
    if not any(enclosure.topic):
        return None
    subject, sender, *opening = enclosure.topic
    views = ((sender, subject), (subject, *opening[:2]), (sender, subject, *opening))
    texts = [text for view in views if (text := " ".join(filter(None, view)))]
    chances: Counter[str] = Counter()
    for text in texts:
        chances.update(interpreter.recognise(text).needs)
    ((likeliest, total),) = chances.most_common(1)
    need, chance = catalogue()[likeliest], total / len(texts)
    words = " ".join(enclosure.topic).casefold()
    is_named = any(term.casefold() in words for term in need.terms)
    is_clear = chance >= (_LIKELIER_THAN_NOT if is_named else _SURE)
    # Lines on deportation under a harmless letter would frighten.
    fits = need.stakes is None or (need.stakes == "high" and enclosure.is_high_stakes)
    return need if is_clear and fits else None


def _asks_more(text: str, interpreter: Interpreter) -> bool:
    need, chance = next(iter(interpreter.recognise(text).needs.items()))
    return chance >= _SURE and need not in _OF_ANY_LETTER

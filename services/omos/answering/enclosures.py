"""What is looked up for a message that comes with a letter.

The letter's words only name a need, and the guide is then asked that need's own question. So they
never reach the emergency checks, which would take "im Notfall" for one.
"""

import re
from collections import Counter
from dataclasses import replace

from omos.answering.dialogue import Dialogue
from omos.answering.interpreter import Interpreter
from omos.answering.ports import Search
from omos.domain import Context, Enclosure
from omos.needs.catalogue import Need, catalogue
from omos.needs.in_letters import letter_rules
from omos.triage.verdict import GRAVE, Intent, Verdict

_SURE = 0.8
# Enough where the letter also has one of the need's terms.
_LIKELIER_THAN_NOT = 0.5
_CERTAIN = 1e6
_LEAST_REST = 0.01
# Enough for a need that the subject names, against one that it does not.
_RIVAL = 0.3


def verdict_beside(enclosure: Enclosure, typed: Verdict) -> Verdict:
    """Beside a letter, "Do I have to pay?" is not about the chat. "Help!" stays an alarm."""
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
    rules = letter_rules()
    chances, words = _chances(enclosure, interpreter), " ".join(enclosure.topic).casefold()
    subject, sender = (each.casefold() for each in enclosure.topic[:2])
    ranked = [(catalogue()[label], chance) for label, chance in chances.most_common(2)]
    need, chance = ranked[0]
    is_named = _is_named(need, words) or (need.id in rules.when_grave and enclosure.is_high_stakes)
    is_clear = chance >= (_LIKELIER_THAN_NOT if is_named else _SURE)
    # An office that asks for a birth certificate does not write about how to get one.
    in_subject = [each for each, own in ranked if own >= _RIVAL and _is_named(each, subject)]
    if is_clear and in_subject:
        need = in_subject[0]
    for office in rules.by_office:
        if not is_clear and office.sender.search(sender) and office.subject.search(subject):
            need, is_clear = catalogue()[office.need], True
    is_refused = rules.decision.refusal.search(words) and not rules.decision.grant.search(words)
    if is_refused and not (is_clear and need.stakes):
        need, is_clear = catalogue()[rules.decision.need_if_refused], True
    return need if is_clear and _fits(need, words, enclosure) else None


def _chances(enclosure: Enclosure, interpreter: Interpreter) -> Counter[str]:
    rules = letter_rules()
    subject, sender, *opening = enclosure.topic
    views = ((sender, subject), (subject, *opening[:2]), (sender, subject, *opening))
    texts = [text for view in views if (text := " ".join(filter(None, view)))]
    chances: Counter[str] = Counter()
    for text in texts:
        own = interpreter.recognise(text).chances
        rest = {label: c for label, c in own.items() if label not in rules.of_the_sender}
        total = len(texts) * max(sum(rest.values()), _LEAST_REST)
        chances.update({label: c / total for label, c in rest.items() if label in catalogue()})
    if enclosure.is_high_stakes:
        for grave, others in rules.when_grave.items():
            chances[grave] += sum(chances.pop(other, 0) for other in others)
    return chances


def _is_named(need: Need, words: str) -> bool:
    terms = (re.findall(r"\w{4,}", term.casefold()) for term in need.terms)
    return any(term and all(word in words for word in term) for term in terms)


def _fits(need: Need, words: str, enclosure: Enclosure) -> bool:
    decision = letter_rules().decision
    if need.id in letter_rules().for_a_person:
        return False
    # Lines on deportation under a harmless letter would frighten.
    if need.stakes and not (need.stakes == "high" and enclosure.is_high_stakes):
        return False
    if need.topic != decision.topic:
        return True
    # One decision grants protection and refuses asylum in the same breath.
    if decision.grant.search(words):
        return need.stakes is None
    return need.id != decision.need_only_if_granted and bool(decision.words.search(words))


def _asks_more(text: str, interpreter: Interpreter) -> bool:
    need, chance = next(iter(interpreter.recognise(text).needs.items()))
    return chance >= _SURE and need not in letter_rules().of_any_letter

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
from omos.triage.verdict import GRAVE, Intent, Verdict

_SURE = 0.8
# Enough where the letter also has one of the need's terms.
_LIKELIER_THAN_NOT = 0.5
_CERTAIN = 1e6
# What "What does this letter mean?" is taken for.
_OF_ANY_LETTER = frozenset(
    {"about_guide", "document_translation", "forms_help", "interpreter", "letterbox_post"}
)
# What any letter from these offices is taken for, and none is about.
_OF_THE_SENDER = frozenset(
    {"bamf_contact", "district_office", "foreigners_office", "jobcenter_contact", "town_hall"}
)
# Only a person can tell whether a witness, a victim or the accused is addressed.
_OF_A_CRIME = frozenset({"court_fine", "police_report", "victim_support"})
_LEAST_REST = 0.01
# Enough for a need that the subject names, against one that it does not.
_RIVAL = 0.3
_JOBCENTER = re.compile(r"job ?center")
_DUTY = re.compile(r"mitwirk|unterlagen|nachweis|einladung|meldeaufford|meldevers")
_OF_ASYLUM = re.compile(r"asyl|bundesamt|bamf|flücht|refugee|abschieb|ausreise|deport|unterkunft")
_REFUSED = re.compile(r"\basyl(?:antrag|anerkennung)\b[^.]{0,60}\babgelehnt")
_GRANTED = re.compile(r"\b(?:wird|werden) (?:(?!nicht)\w+ ){0,4}(?:zu|an)erkannt|(?<!not )granted")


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
    chances, words = _chances(enclosure, interpreter), " ".join(enclosure.topic).casefold()
    subject, sender = (each.casefold() for each in enclosure.topic[:2])
    ranked = [(catalogue()[label], chance) for label, chance in chances.most_common(2)]
    need, chance = ranked[0]
    is_named = _is_named(need, words) or (need.id == "eviction" and enclosure.is_high_stakes)
    is_clear = chance >= (_LIKELIER_THAN_NOT if is_named else _SURE)
    # An office that asks for a birth certificate does not write about how to get one.
    in_subject = [each for each, own in ranked if own >= _RIVAL and _is_named(each, subject)]
    if is_clear and in_subject:
        need = in_subject[0]
    if not is_clear and _JOBCENTER.search(sender) and _DUTY.search(subject):
        need, is_clear = catalogue()["jobcenter_duties"], True
    # A decision names each kind of protection that it refuses, and seems to be about them all.
    if _REFUSED.search(words) and not _GRANTED.search(words) and not (is_clear and need.stakes):
        need, is_clear = catalogue()["asylum_rejected"], True
    return need if is_clear and _fits(need, words, enclosure) else None


def _chances(enclosure: Enclosure, interpreter: Interpreter) -> Counter[str]:
    subject, sender, *opening = enclosure.topic
    views = ((sender, subject), (subject, *opening[:2]), (sender, subject, *opening))
    texts = [text for view in views if (text := " ".join(filter(None, view)))]
    chances: Counter[str] = Counter()
    for text in texts:
        own = interpreter.recognise(text).chances
        rest = {label: chance for label, chance in own.items() if label not in _OF_THE_SENDER}
        total = len(texts) * max(sum(rest.values()), _LEAST_REST)
        chances.update({label: c / total for label, c in rest.items() if label in catalogue()})
    if enclosure.is_high_stakes:
        # Whoever gets a notice has not given it, and is past signing the lease.
        chances["eviction"] += chances.pop("flat_notice", 0) + chances.pop("rental_contract", 0)
    return chances


def _is_named(need: Need, words: str) -> bool:
    terms = (re.findall(r"\w{4,}", term.casefold()) for term in need.terms)
    return any(term and all(word in words for word in term) for term in terms)


def _fits(need: Need, words: str, enclosure: Enclosure) -> bool:
    if need.id in _OF_A_CRIME:
        return False
    # Lines on deportation under a harmless letter would frighten.
    if need.stakes and not (need.stakes == "high" and enclosure.is_high_stakes):
        return False
    if need.topic != "asylum":
        return True
    # One decision grants protection and refuses asylum in the same breath.
    if _GRANTED.search(words):
        return need.stakes is None
    return need.id != "asylum_granted" and bool(_OF_ASYLUM.search(words))


def _asks_more(text: str, interpreter: Interpreter) -> bool:
    need, chance = next(iter(interpreter.recognise(text).needs.items()))
    return chance >= _SURE and need not in _OF_ANY_LETTER

"""The triage stage: reply at once, or say what to search for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from omos.answering import notices
from omos.answering.conversation import after_reply
from omos.answering.delivery import with_letter, with_verdict
from omos.answering.dialogue import Dialogue
from omos.answering.enclosures import searches_beside, verdict_beside
from omos.answering.interpreter import Interpreter
from omos.answering.notices.letters import letter_reply
from omos.answering.ports import Inquiry, Search
from omos.domain import About, Context, Danger, HandoffPolicy, Offer, Question, Reply
from omos.inference.ports import Embedder, Vectors
from omos.language.detection import emergency_language, message_language, reply_language
from omos.language.romanised import Romanisation
from omos.language.tidy_text import without_marks
from omos.needs.catalogue import Facet, catalogue
from omos.triage.check import Triage
from omos.triage.phrases import agrees
from omos.triage.verdict import ABOUT_THE_CHAT, COURTESIES, DANGERS, GRAVE, Intent, Verdict

# The gravest first.
_CALLS_FOR_HELP = (*DANGERS, Intent.CRY, Intent.HIGH_STAKES, Intent.HUMAN)
_ON_A_TAP = {"high": Verdict(Intent.HIGH_STAKES), "danger": Verdict(may_be_danger=True)}
_COUNSELING_OFFICE = "migration_counseling"


class _EachTextOnce:
    """Lives for one message, so that no vector of it outlasts its job."""

    def __init__(self, embedder: Embedder) -> None:
        self.version = embedder.version
        self._embedder = embedder
        self._known: dict[str, Vectors] = {}

    def embed(self, texts: Sequence[str]) -> Vectors:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known.update(zip(new, self._embedder.embed(new), strict=True))
        return np.array([self._known[text] for text in texts])


@dataclass(frozen=True, slots=True)
class Intake:
    check: Triage
    interpreter: Interpreter
    romanisation: Romanisation

    def triage(self, question: Question) -> Inquiry | Reply:
        once = _EachTextOnce(self.check.embedder)
        check = replace(self.check, embedder=once)
        intake = Intake(check, replace(self.interpreter, embedder=once), self.romanisation)
        context = question.context
        for text in question.history:
            earlier = Question(
                text=text, region=question.region, ui_language=question.ui_language, context=context
            )
            context = intake._read(earlier).context or context
        return intake._read(replace(question, history=(), context=context))

    def _read(self, question: Question) -> Inquiry | Reply:
        question = replace(question, text=without_marks(question.text))
        written_in = question.written_in or message_language(question.text, question.ui_language)
        dialogue = Dialogue(self.check, self.interpreter)
        if question.choice:
            # The text is our own label, and may well be German or sound alarming.
            language = question.ui_language or written_in
            need = catalogue().get(question.choice.need or "")
            verdict = _ON_A_TAP[need.stakes] if need and need.stakes else Verdict()
            searches, context = dialogue.tapped(question.text, question.context)
        else:
            language = question.language or reply_language(question.text, question.ui_language)
            text = self.romanisation.undone(question.text, language)
            read = self._with_letter if question.enclosure else self._in_context
            verdict, searches, context = read(question, text, dialogue)
        context = replace(context, is_grave=context.is_grave or verdict.intent in GRAVE)
        if not searches or verdict.intent in DANGERS:
            reply = _reply_at_once(verdict, question, language)
            return replace(reply, context=after_reply(context, reply))

        def in_its_language(search: Search) -> Search:
            # Joined or respelt, it may be in another language than the message.
            is_whole = search.text == question.text
            own = written_in if is_whole else message_language(search.text, question.ui_language)
            return replace(search, language=own)

        searches = list(map(in_its_language, searches))
        if verdict.intent is Intent.HIGH_STAKES and question.rules.promised is HandoffPolicy.OFF:
            office = catalogue()[_COUNSELING_OFFICE].question(Facet.PLACE)
            status = searches[0].status
            searches.append(Search(text=office, is_asked=False, status=status))
        return Inquiry(
            question=question,
            language=language,
            written_in=written_in,
            verdict=verdict,
            context=context,
            searches=tuple(searches),
        )

    def _with_letter(
        self, question: Question, text: str, dialogue: Dialogue
    ) -> tuple[Verdict, list[Search], Context]:
        assert question.enclosure
        typed = self._verdict(question.text, text, False) if text else Verdict()
        verdict = verdict_beside(question.enclosure, typed)
        searches, context = searches_beside(question.enclosure, text, question.context, dialogue)
        return verdict, [] if verdict.intent in (Intent.CRY, Intent.HUMAN) else searches, context

    def _in_context(
        self, question: Question, text: str, dialogue: Dialogue
    ) -> tuple[Verdict, list[Search], Context]:
        before = question.context
        verdict = self._verdict(question.text, text, bool(before.searched))
        if (is_yes := agrees(text)) is not None:
            if is_yes and before.offer is Offer.CHOICES:
                return Verdict(), dialogue.again(before), before
            verdict = Verdict(_meaning_of_an_answer(before, is_yes=is_yes))
        if verdict.intent not in (Intent.QUESTION, *GRAVE):
            # Other choices can mend one reply. After the second complaint it takes a person.
            searches = dialogue.again(before) if verdict.intent is Intent.DISSATISFIED else []
            return verdict, searches, dialogue.after_aside(text, before)
        searches, context = dialogue.searches(text, before)
        joined = searches[0].text
        is_continued = before.topic and joined.startswith(before.topic[0])
        if is_continued and verdict.intent is Intent.QUESTION and not before.is_grave:
            verdict = replace(verdict, intent=self.check.grave_intent(joined) or verdict.intent)
        return verdict, searches, context

    def _verdict(self, text: str, in_own_script: str, follows_a_question: bool) -> Verdict:
        check = partial(self.check.check, follows_a_question=follows_a_question)
        verdict = check(text)
        if in_own_script == text or verdict.intent in (*DANGERS, *COURTESIES):
            return verdict
        # The spelling is a guess, so it may call for help but never wave a question away.
        second = check(in_own_script)
        calls = (each for each in _CALLS_FOR_HELP if each in (verdict.intent, second.intent))
        return Verdict(next(calls, verdict.intent), verdict.may_be_danger or second.may_be_danger)


def _meaning_of_an_answer(before: Context, *, is_yes: bool) -> Intent:
    if before.offer is Offer.PERSON:
        return Intent.HUMAN if is_yes else Intent.THANKS
    if not before.searched:
        return Intent.THANKS if before.topic else Intent.GREETING
    return Intent.THANKS if is_yes else Intent.DISSATISFIED


def _reply_at_once(verdict: Verdict, question: Question, language: str) -> Reply:
    intent, rules = verdict.intent, question.rules
    if intent in DANGERS:
        language = emergency_language(question.text, language)
        return notices.emergency_reply(Danger(intent), language, rules)
    if intent is Intent.CRY:
        return notices.cry_reply(emergency_language(question.text, language), rules)
    if intent is Intent.HUMAN:
        reply = notices.human_reply(language, rules)
    elif question.enclosure:
        reply = letter_reply(question.enclosure, language, rules)
    elif intent is Intent.DISSATISFIED:
        reply = notices.dissatisfied_reply(language, rules, ())
    elif intent in ABOUT_THE_CHAT:
        reply = notices.about_reply(About(intent.removeprefix("about_")), language, rules)
    elif intent is Intent.GIBBERISH:
        reply = notices.unclear_reply(language)
    else:
        reply = notices.smalltalk_reply(language, closing=intent is Intent.THANKS)
    return with_letter(with_verdict(reply, verdict, rules), question)

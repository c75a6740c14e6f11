"""The triage stage: reply at once, or say what to search for."""

from dataclasses import replace

from omos.answering.ports import Inquiry
from omos.answering.questions import searches_for
from omos.answering.triage import Triage
from omos.domain import Outcome, Question, Reply
from omos.translator.detection import reply_language
from omos.translator.romanised import Romanisation


class Intake:
    def __init__(self, triage: Triage, romanisation: Romanisation) -> None:
        self._triage = triage
        self._romanisation = romanisation

    def triage(self, question: Question) -> Inquiry | Reply:
        language = reply_language(question.text, question.ui_language)
        if reply := self._triage.check(question, language):
            return reply

        legible = self._in_own_script(question, language)
        if legible.text != question.text:
            reply = self._triage.check(legible, language)
            # The spelling is a guess, so it may call for help but never wave a question away.
            if reply and reply.outcome in {Outcome.EMERGENCY, Outcome.HUMAN}:
                return reply

        def is_a_question(text: str) -> bool:
            return self._triage.check(replace(question, text=text, history=()), language) is None

        searches = searches_for(legible, is_a_question)
        return Inquiry(question=question, language=language, searches=searches)

    def _in_own_script(self, question: Question, language: str) -> Question:
        text, *history = (
            self._romanisation.undone(each, language) for each in (question.text, *question.history)
        )
        return replace(question, text=text, history=tuple(history))

"""The triage stage: reply at once, or say what to search for."""

from dataclasses import replace
from functools import partial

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

        in_own_script = partial(self._romanisation.undone, language=language)
        legible = replace(question, text=in_own_script(question.text))
        if legible.text != question.text:
            reply = self._triage.check(legible, language)
            # The spelling is a guess, so it may call for help but never wave a question away.
            if reply and reply.outcome in {Outcome.EMERGENCY, Outcome.HUMAN}:
                return reply

        def is_a_question(text: str) -> bool:
            return self._triage.check(replace(question, text=text, history=()), language) is None

        searches = searches_for(legible, is_a_question, respell_earlier=in_own_script)
        return Inquiry(question=question, language=language, searches=searches)

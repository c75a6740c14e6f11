"""The triage stage: reply at once, or say what to search for."""

from dataclasses import replace

from omos.answering.ports import Inquiry
from omos.answering.questions import searches_for
from omos.answering.triage import Triage
from omos.domain import Question, Reply
from omos.translator.detection import reply_language


class Intake:
    def __init__(self, triage: Triage) -> None:
        self._triage = triage

    def triage(self, question: Question) -> Inquiry | Reply:
        language = reply_language(question.text, question.ui_language)
        if reply := self._triage.check(question, language):
            return reply

        def is_a_question(text: str) -> bool:
            return self._triage.check(replace(question, text=text, history=()), language) is None

        searches = searches_for(question, is_a_question)
        return Inquiry(question=question, language=language, searches=searches)

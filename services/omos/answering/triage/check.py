"""Answers the messages that must not go to the search."""

from omos.answering import notices
from omos.answering.triage.wording import danger_in
from omos.domain import Question, Reply


class Triage:
    def check(self, question: Question, language: str) -> Reply | None:
        """The reply to anything but an ordinary question; None means: go on and search."""
        if danger := danger_in(question.text):
            return notices.emergency_reply(danger, language, question.rules)
        if not any(map(str.isalpha, question.text)):
            return notices.unclear_reply(language)
        return None

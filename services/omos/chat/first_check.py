"""The first emergency check, which goes by a message's wording and needs no model or database."""

from dataclasses import dataclass

from omos.answering.notices import cry_reply, emergency_reply
from omos.domain import MAX_MESSAGE_CHARACTERS, Danger, RegionRules, Reply, cleaned
from omos.language.detection import emergency_language
from omos.triage.phrases import danger_in, is_cry


@dataclass(frozen=True, slots=True)
class Emergency:
    # None for a cry for help that names no danger.
    danger: Danger | None
    # The language of the reply.
    language: str

    def reply(self, rules: RegionRules) -> Reply:
        if self.danger:
            return emergency_reply(self.danger, self.language, rules)
        return cry_reply(self.language, rules)


def stated_emergency(raw_text: str, reply_language: str) -> Emergency | None:
    """Takes the text as it was sent. A danger counts even in a message that is too long."""
    text = cleaned(raw_text)
    # A control character may have stood within a word, or in place of a space.
    danger = next(filter(None, map(danger_in, dict.fromkeys((text, raw_text.strip())))), None)
    beginning = text[:MAX_MESSAGE_CHARACTERS]
    if danger or is_cry(beginning):
        return Emergency(danger, emergency_language(beginning, reply_language))
    return None

"""A model that does as the workshop asks, unless a test scripts something else."""

import re
import zlib

_KINDS = {
    "grade": "Rubric:",
    "with": "NO ANSWER",
    "without": "Answer this question",
    "alone": "yes or no",
    "topic": "Name the topic",
    "from_topic": "Topic:",
    "design": "numbered lines",
}


class ScriptedModel:
    """Set `replies[kind]` to a text, a Response or a function of the prompt."""

    def __init__(self):
        self.prompts = []
        self.replies = {
            "grade": lambda prompt: "Rating: 5" if "richtig" in prompt else "Rating: 2",
            "with": lambda prompt: f"So ist es richtig. [{_first_line(prompt)}]",
            "without": "Vielleicht.",
            "alone": "Yes.",
            "topic": lambda prompt: f"Thema Nummer {_mark(prompt)}",
            "from_topic": lambda prompt: _questions(prompt, ""),
            "design": lambda prompt: _questions(prompt, f" [{_first_line(prompt)}]"),
        }

    def reply(self, prompt):
        kind = next(kind for kind, sign in _KINDS.items() if sign in prompt)
        self.prompts.append((kind, prompt))
        reply = self.replies[kind]
        return reply(prompt) if callable(reply) else reply

    def asked(self, kind):
        return [prompt for asked, prompt in self.prompts if asked == kind]


def _mark(prompt):
    return zlib.crc32(prompt.encode())


def _first_line(prompt):
    return re.search(r"^\[(\d+)\]", prompt, re.MULTILINE)[1]


def _questions(prompt, citation):
    return "\n".join(f"{n}. Was gilt im Fall {_mark(prompt)} {n}?{citation}" for n in range(1, 6))

"""The `omos` command with light stand-ins for the models. All else, translator included, is real.

Run it with `python -m`. Files in the folder that CONTROLS names bring about faults:
`hold-STAGE` keeps that stage waiting, and `twice` has every wake-up delivered twice.
"""

import os
import signal
import time
from dataclasses import replace
from pathlib import Path

from omos.answering.ports import Inquiry, Search
from omos.cli.main import main
from omos.reader.ports import Reading
from omos.translator.detection import reply_language
from tests.support.stages import ANSWER, ScriptedStages

# Reading this kills the reader, every time.
POISON = "Wie hoch darf die Kaution für Gift sein?"
# Reading this never ends.
ENDLESS = "Wie hoch darf die Kaution für immer sein?"


def _pause(stage):
    """Long enough that a kill finds jobs running, and that queues form."""
    time.sleep(0.02)
    while Path(os.environ["CONTROLS"], f"hold-{stage}").exists():
        time.sleep(0.05)


class ScriptedRetriever(ScriptedStages):
    def triage(self, question):
        _pause("triage")
        result = super().triage(question)
        if not isinstance(result, Inquiry):
            return result
        language = reply_language(question.text, question.ui_language)
        return replace(result, language=language, searches=(Search(text=question.text),))

    def retrieve(self, inquiry):
        _pause("retrieve")
        found = self.search(inquiry.question.region, inquiry.question.text)
        searches = tuple(replace(search, candidates=found) for search in inquiry.searches)
        return replace(inquiry, searches=searches)


class ScriptedReader:
    version = "scripted"

    def read(self, question, documents, mode):
        _pause("read")
        if question == POISON:
            os.kill(os.getpid(), signal.SIGKILL)
        while question == ENDLESS:
            time.sleep(1)
        return [self._reading(question, list(document)) for document in documents]

    def _reading(self, question, lines):
        answers = "Kaution" in question and ANSWER in lines
        selected = (lines.index(ANSWER),) if answers else ()
        return Reading(selected=selected, confidence=0.9 if answers else 0.1, scores=())


def _replace_models():
    from omos.wiring import answering

    retriever = ScriptedRetriever()
    answering.build_embedder = lambda settings: None
    answering.build_intake = lambda settings, embedder: retriever
    answering.build_retriever = lambda settings, guides, embedder: retriever
    answering.build_reader = lambda settings: ScriptedReader()


if __name__ == "__main__":
    _replace_models()
    main()

"""The `omos` command with light stand-ins for the models. All else, translator included, is real.

Run it with `python -m`. Files in the folder that CONTROLS names bring about faults:
`hold-SERVICE` keeps its jobs waiting, `hold-index-PID` that retriever's indexing, and `twice` has
every job delivered twice.
LEASE_SECONDS and DEADLINE_SECONDS shorten those two waits.
"""

import os
import signal
import sys
import time
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from omos.answering.ports import Inquiry, Search
from omos.cli.main import main
from omos.reader.ports import Reading
from omos.store import jobs
from omos.translator.detection import reply_language
from tests.support.stages import ANSWER, ScriptedStages

# Reading this kills the reader, every time.
POISON = "Wie hoch darf die Kaution für Gift sein?"


def _is_on(control):
    return Path(os.environ["CONTROLS"], control).exists()


def _wait_while(control):
    while _is_on(control):
        time.sleep(0.05)


class ScriptedRetriever(ScriptedStages):
    def replace_guide(self, guide):
        _wait_while(f"hold-index-{os.getpid()}")
        super().replace_guide(guide)

    def triage(self, question):
        result = super().triage(question)
        if not isinstance(result, Inquiry):
            return result
        language = reply_language(question.text, question.ui_language)
        return replace(result, language=language, searches=(Search(text=question.text),))

    def retrieve(self, inquiry):
        pages = self.search(inquiry.question.region, inquiry.question.text)
        # So clear a match that the reader alone decides.
        found = tuple(replace(candidate, score=20) for candidate in pages)
        searches = tuple(replace(search, candidates=found) for search in inquiry.searches)
        return replace(inquiry, searches=searches)


class ScriptedReader:
    version = "scripted"

    def read(self, question, documents, mode):
        if question == POISON:
            os.kill(os.getpid(), signal.SIGKILL)
        return [self._reading(question, list(document)) for document in documents]

    def _reading(self, question, lines):
        answers = "Kaution" in question and ANSWER in lines
        selected = (lines.index(ANSWER),) if answers else ()
        return Reading(selected=selected, confidence=0.9 if answers else 0.1, scores=())


def _with_faults(handler, database):
    def work(job):
        if _is_on("twice") and job.attempt == 1:
            # As if its lease had lapsed: a second worker gets the job while this one runs it.
            with database.writing() as db:
                jobs.retry(db, job, timedelta(0))
        # Long enough for queues to form, and for jobs to overlap.
        time.sleep(0.02)
        _wait_while(f"hold-{handler.stage.service}")
        return handler.work(job)

    deadline = float(os.environ.get("DEADLINE_SECONDS", handler.stage.deadline_seconds))
    return replace(handler, stage=replace(handler.stage, deadline_seconds=deadline), work=work)


def _script_the_models():
    from omos.wiring import answering

    retriever = ScriptedRetriever()
    answering.build_embedder = lambda settings: None
    answering.build_intake = lambda settings, embedder: retriever
    answering.build_retriever = lambda settings, guides, embedder: retriever
    answering.build_reader = lambda settings: ScriptedReader()


def _allow_faults():
    from omos.wiring import cluster_worker
    from omos.wiring.cluster_services import load_service

    def load_with_faults(service, settings, database):
        duties = load_service(service, settings, database)
        return replace(duties, handlers=[_with_faults(each, database) for each in duties.handlers])

    cluster_worker.load_service = load_with_faults
    if seconds := os.environ.get("LEASE_SECONDS"):
        jobs.LEASE = timedelta(seconds=float(seconds))


if __name__ == "__main__":
    if sys.argv[1] in {"worker", "eval"}:
        _script_the_models()
    if sys.argv[1] == "worker":
        _allow_faults()
    main()

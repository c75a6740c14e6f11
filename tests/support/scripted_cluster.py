"""The `omos` command with light stand-ins for the models. All else, translator included, is real.

Run it with `python -m`. Files in the folder that CONTROLS names bring about faults:
`hold-SERVICE` keeps its jobs waiting, `hold-index-PID` that retriever's indexing, and `twice` has
every job delivered twice.
LEASE_SECONDS and DEADLINE_SECONDS shorten those two waits, and REAL_MODELS keeps the models.
"""

import json
import os
import signal
import sys
import time
from dataclasses import replace
from datetime import timedelta
from functools import cache
from pathlib import Path

from omos.answering.ports import Inquiry, Proposal, Search
from omos.answering.section_reader import SectionReader
from omos.cli.main import main
from omos.guide.readable import readable_sections
from omos.jobs import job_queue
from omos.language.detection import reply_language
from omos.reader.ports import Reading
from omos.wiring.jobs import Duties
from tests.support.stages import ANSWER, READER_DECIDES, ScriptedStages

# Reading this kills the reader, every time.
POISON = "Wie hoch darf die Kaution für Gift sein?"


def _is_on(control):
    return Path(os.environ["CONTROLS"], control).exists()


def _wait_while(control):
    while _is_on(control):
        time.sleep(0.05)


def _every_section(page):
    ids = (section.id for section in readable_sections(page))
    return tuple(Proposal(section=each, read_section=each, signals={}) for each in ids)


class ScriptedRetriever(ScriptedStages):
    def replace_guide(self, guide):
        _wait_while(f"hold-index-{os.getpid()}")
        super().replace_guide(guide)

    def triage(self, question):
        result = super().triage(question)
        if not isinstance(result, Inquiry):
            return result
        language = reply_language(question.text, question.ui_language)
        searches = (Search(text=question.text, language=language),)
        return replace(result, language=language, written_in=language, searches=searches)

    def retrieve(self, inquiry):
        pages = self.search(inquiry.question.region, inquiry.question.text)
        candidates = tuple(replace(each, proposals=_every_section(each.page)) for each in pages)
        searches = tuple(replace(search, candidates=candidates) for search in inquiry.searches)
        return replace(inquiry, searches=searches)


class ScriptedReader:
    version = "scripted"

    def read(self, question, documents, mode):
        return [self._reading(question, document) for document in documents]

    def _reading(self, question, lines):
        scores = tuple(float("Kaution" in question and line == ANSWER) for line in lines)
        return Reading(selected=(), confidence=max(scores), scores=scores)


def _asks(job):
    return json.loads(job.payload)["question"]["text"]


def _with_faults(handler, database):
    def work(job):
        if _is_on("twice") and job.attempt == 1:
            # As if its lease had lapsed: a second worker gets the job while this one runs it.
            with database.writing() as db:
                job_queue.retry(db, job, timedelta(0))
        # Long enough for queues to form, and for jobs to overlap.
        time.sleep(0.02)
        _wait_while(f"hold-{handler.stage.service}")
        if job.stage == "read" and _asks(job) == POISON:
            os.kill(os.getpid(), signal.SIGKILL)
        return handler.work(job)

    deadline = float(os.environ.get("DEADLINE_SECONDS", handler.stage.deadline_seconds))
    return replace(handler, stage=replace(handler.stage, deadline_seconds=deadline), work=work)


def _script_the_models():
    from omos.wiring import answer_sheets, answering

    retriever = ScriptedRetriever()
    answering.build_embedder = lambda settings: None
    answering.build_intake = lambda settings, embedder: retriever
    answering.build_retriever = lambda *parts, **options: retriever
    answering.build_section_reader = lambda settings: SectionReader(
        ScriptedReader(), READER_DECIDES, settings.mode
    )
    answer_sheets.retriever_duties = answer_sheets.reader_duties = lambda *parts: Duties([], [])


def _open_each_file_once():
    from omos.chat import letter_jobs, uploads

    uploads.clean, letter_jobs.read_page = cache(uploads.clean), cache(letter_jobs.read_page)


def _allow_faults():
    from omos.wiring import cluster_worker
    from omos.wiring.cluster_services import load_service

    def load_with_faults(service, settings, database):
        duties = load_service(service, settings, database)
        return replace(duties, handlers=[_with_faults(each, database) for each in duties.handlers])

    cluster_worker.load_service = load_with_faults
    if seconds := os.environ.get("LEASE_SECONDS"):
        job_queue.LEASE = timedelta(seconds=float(seconds))


if __name__ == "__main__":
    if sys.argv[1] in {"worker", "eval"} and not os.environ.get("REAL_MODELS"):
        _script_the_models()
    if sys.argv[1] in {"worker", "gateway"} and not os.environ.get("REAL_MODELS"):
        _open_each_file_once()
    if sys.argv[1] == "worker":
        _allow_faults()
    main()

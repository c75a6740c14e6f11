"""Newcomers who keep writing while something breaks, and what must be true afterwards."""

import itertools
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import UTC, datetime
from uuid import uuid4

import httpx
from sqlalchemy import select

from omos.chat.devices import conversation_for
from omos.store.attachments import files_of
from omos.store.conversations import read_messages
from omos.store.tables.cases import cases
from omos.store.tables.conversations import messages, outcomes
from omos.store.tables.jobs import jobs
from tests.faults.extent import HAS_REAL_MODELS, MESSAGES
from tests.support.attachments import DEADLINE, LETTER, send_files
from tests.support.chat import Newcomer, eventually
from tests.support.scripted_cluster import POISON
from tests.support.stages import (
    ANSWERED,
    ASKS_FOR_PERSON,
    GREETING,
    PLAIN_EMERGENCY,
    REGION,
    UNANSWERED,
    VEILED_EMERGENCY,
)

IN_ENGLISH = "How high may the Kaution for my flat be?"
WITH_A_LETTER = "What does this letter say about the Kaution for my flat?"
# Only triage takes this for an emergency.
VEILED = (
    "Ich habe alle meine Sachen verschenkt, weil ich morgen nicht mehr da bin."
    if HAS_REAL_MODELS
    else VEILED_EMERGENCY
)
RECOVERY_SECONDS = 60
RESPONSE_SECONDS = 5

_EXPECTED = {
    ANSWERED: ("answer", None),
    GREETING: ("smalltalk", None),
    UNANSWERED: ("no_answer", "not_found"),
    IN_ENGLISH: ("answer", None),
    PLAIN_EMERGENCY: ("emergency", None),
    ASKS_FOR_PERSON: ("human", None),
    VEILED: ("emergency", None),
    WITH_A_LETTER: ("answer", None),
    POISON: ("no_answer", "stage_failed"),
}
# What the real models make of a question depends on those before it. No fault may show in it.
_JUDGED = {("answer", None), ("no_answer", "not_found"), ("no_answer", "unclear")}
# Slow questions come before quick ones, which would overtake them if they could.
_MIX = [text for text in _EXPECTED if text not in {POISON, WITH_A_LETTER}]
_MIX_WITH_LETTERS = [WITH_A_LETTER, GREETING, ANSWERED]
_WRITERS = 3
_BURST = 3
_BURSTS_A_CONVERSATION = 2


class AnyGateway:
    """Like a load balancer and a patient client in one: what fails is sent again elsewhere."""

    def __init__(self, cluster):
        self._clients = itertools.cycle([gateway.client for gateway in cluster.gateways])
        self.refusals = Counter()
        self.slowest_seconds = 0

    def request(self, method, url, **options):
        return eventually(lambda: self._try(method, url, options), 300)

    def post(self, url, **options):
        return self.request("POST", url, **options)

    def _try(self, method, url, options):
        try:
            response = next(self._clients).request(method, url, **options)
        except httpx.TransportError:
            self.refusals["no connection"] += 1
            return None
        # An upload has a longer deadline than a message.
        if method != "PUT":
            self.slowest_seconds = max(self.slowest_seconds, response.elapsed.total_seconds())
        if response.status_code != 503:
            return response.raise_for_status()
        assert int(response.headers["Retry-After"]) > 0
        assert response.json()["emergency_numbers"]
        self.refusals[response.json()["code"]] += 1
        time.sleep(1.5)
        return None


@dataclass
class Chat:
    newcomer: Newcomer
    # The text of each acknowledged message, by its sequence number.
    acknowledged: dict = field(default_factory=dict)

    def send(self, text):
        files = [LETTER] if text == WITH_A_LETTER else []
        response = send_files(self.newcomer, *files, text=text, client_id=uuid4().hex)
        self.acknowledged[response.json()["sequence"]] = text

    def is_done(self):
        return not self.newcomer.read(after=max(self.acknowledged, default=0))["answering"]


@dataclass(frozen=True)
class Verdict:
    messages: int
    letters: int
    refusals: int
    # Each is the longest: for a response, and from a message to the numbers or to any outcome.
    response_seconds: float
    emergency_seconds: float
    outcome_seconds: float
    # After both the message and the recovery.
    recovery_seconds: float


class Traffic:
    def __init__(self, cluster, least_messages):
        self.gateway = AnyGateway(cluster)
        self.chats = []
        self._database = cluster.database
        self._least_messages = least_messages
        self._stopping = threading.Event()
        mixes = [_MIX[number:] + _MIX[:number] for number in range(_WRITERS)] + [_MIX_WITH_LETTERS]
        self._pool = ThreadPoolExecutor(len(mixes))
        self._writers = [self._pool.submit(self._write, mix) for mix in mixes]

    @property
    def sent(self):
        return sum(len(chat.acknowledged) for chat in self.chats)

    def new_chat(self):
        self.chats.append(chat := Chat(Newcomer.start(self.gateway, REGION, language=None)))
        return chat

    def flow(self, count=_WRITERS * _BURST):
        """Wait until this many more messages have been acknowledged."""
        goal = self.sent + count
        eventually(lambda: self.sent >= goal or any(w.done() for w in self._writers), 600 + count)
        for writer in self._writers:
            if writer.done():
                writer.result()

    def stop(self):
        self._stopping.set()
        self._pool.shutdown()

    def verify(self):
        """Call this at the moment of recovery. Messages go on flowing for a while."""
        recovered_at = datetime.now(UTC)
        self.flow(max(self._least_messages - self.sent, _WRITERS * _BURST))
        self.stop()
        for writer in self._writers:
            writer.result()
        eventually(self._is_idle, 2 * RECOVERY_SECONDS)
        rows = []
        with self._database.reading() as db:
            for chat in self.chats:
                conversation_id = conversation_for(db, chat.newcomer.token).id
                recorded = _recorded(db, conversation_id)
                _check_outcomes(chat, recorded)
                _check_cases(db, conversation_id, recorded)
                _check_what_the_newcomer_sees(chat, recorded)
                _check_letters(db, conversation_id, chat)
                rows += recorded
        verdict = Verdict(
            messages=self.sent,
            letters=sum(row.text == WITH_A_LETTER for row in rows),
            refusals=self.gateway.refusals.total(),
            response_seconds=self.gateway.slowest_seconds,
            emergency_seconds=_longest_wait(row for row in rows if row.outcome == "emergency"),
            outcome_seconds=_longest_wait(rows),
            recovery_seconds=_longest_wait(rows, recovered_at),
        )
        assert verdict.recovery_seconds <= RECOVERY_SECONDS
        # The short form shares its cores with other tests.
        if MESSAGES:
            assert verdict.response_seconds <= RESPONSE_SECONDS
        return verdict

    def _is_idle(self):
        """But for the answer sheet, which the real models build meanwhile."""
        with self._database.reading() as db:
            waiting = select(jobs.c.id).where(jobs.c.stage.not_in(["find_leads", "judge_leads"]))
            return db.execute(waiting).first() is None

    def _write(self, mix):
        texts = itertools.cycle(mix)
        for burst in itertools.count():
            if self._stopping.is_set():
                return
            if burst % _BURSTS_A_CONVERSATION == 0:
                chat = self.new_chat()
            for text in itertools.islice(texts, _BURST):
                chat.send(text)
            # People wait a little for their answers, and then write on regardless.
            for _ in range(6):
                if self._stopping.wait(0.5) or chat.is_done():
                    break


def _longest_wait(rows, since=None):
    waits = (row.ended_at - max(row.asked_at, since or row.asked_at) for row in rows)
    return max((wait.total_seconds() for wait in waits), default=0)


def _recorded(db, conversation_id):
    """Each of the newcomer's messages with its outcomes, in the order of recording."""
    return db.execute(
        select(messages.c.sequence, messages.c.text, outcomes.c.outcome, outcomes.c.reason)
        .add_columns(messages.c.created_at.label("asked_at"))
        .add_columns(outcomes.c.created_at.label("ended_at"))
        .outerjoin(outcomes, outcomes.c.message_id == messages.c.id)
        .where(messages.c.conversation_id == conversation_id, messages.c.author == "newcomer")
        .order_by(outcomes.c.id)
    ).all()


def _check_outcomes(chat, recorded):
    stored = sorted((row.sequence, row.text) for row in recorded)
    assert stored == sorted(chat.acknowledged.items()), "lost, or stored or concluded twice"
    for row in recorded:
        # Only an emergency is never left to a counselor.
        expected = _EXPECTED[row.text]
        if row.outcome != "counselor" or expected[0] == "emergency":
            allowed = _JUDGED if HAS_REAL_MODELS and expected in _JUDGED else {expected}
            assert (row.outcome, row.reason) in allowed, row.text
    in_words = (row for row in recorded if row.text != WITH_A_LETTER)
    in_turn = [row.sequence for row in in_words if row.outcome != "emergency"]
    assert in_turn == sorted(in_turn)


def _check_letters(db, conversation_id, chat):
    """Each file is stored once and whole, and each of its pages was read once."""
    letters = [m for m in read_messages(db, conversation_id) if m.text == WITH_A_LETTER]
    assert len(files_of(db, conversation_id)) == len(letters)
    for message in letters:
        (file,) = message.attachments
        assert chat.newcomer.request("GET", f"/attachments/{file.id}").content == LETTER
        assert [DEADLINE in page.text for page in message.letter.pages] == [True, False]


def _check_cases(db, conversation_id, recorded):
    is_open = cases.c.conversation_id == conversation_id, cases.c.closed_at.is_(None)
    urgencies = db.scalars(select(cases.c.urgent).where(*is_open)).all()
    ended = {row.outcome for row in recorded if row.reason != "unclear"}
    needs_a_person = ended - {"answer", "smalltalk"}
    assert urgencies == (["emergency" in ended] if needs_a_person else [])


def _check_what_the_newcomer_sees(chat, recorded):
    view = chat.newcomer.read()
    shown = view["messages"]
    assert not view["answering"]
    assert [message["sequence"] for message in shown] == list(range(1, len(shown) + 1))
    replies = [(m["answers"], m["reply"]["outcome"]) for m in shown if m["answers"]]
    assert replies == [(r.sequence, r.outcome) for r in recorded if r.outcome != "counselor"]

    claimed = list(itertools.dropwhile(lambda m: m["event"] != "counselor_joined", shown))
    assert {m["reply"]["outcome"] for m in claimed if m["author"] == "bot"} <= {"emergency"}
    assert claimed or all(row.outcome != "counselor" for row in recorded)

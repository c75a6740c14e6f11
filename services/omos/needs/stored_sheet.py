"""Keeps the answer sheets in SQL, by a chain of small jobs that give way to every question.

The retriever finds a few needs' leads, the reader judges them and stores the entries, and so on
to the catalogue's end. A chain that breaks is taken up again by the sweep.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from datetime import timedelta
from functools import partial

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, and_, delete, insert, select, update

from omos.jobs import job_queue
from omos.jobs.work import Finish, Handler, Job, Stage, Sweep
from omos.needs.catalogue import Need, catalogue
from omos.needs.sheet import Entry, Lead, LeadReader, worth_reading
from omos.store.database import Database, now
from omos.store.signals import Service
from omos.store.tables.answer_sheets import sheet_entries, sheets
from omos.store.upserts import upsert

_FIND = Stage("find_leads", Service.RETRIEVER, priority=9)
_JUDGE = Stage("judge_leads", Service.READER, priority=9, deadline_seconds=120)
# A question that comes meanwhile shares the reader with one such job, for about a second.
_NEEDS_A_JOB = 3
_STALLED_AFTER = timedelta(minutes=10)


@dataclass(frozen=True, slots=True)
class _Step:
    region: str
    edition: str
    needs_done: int
    leads: Mapping[str, list[Lead]] | None = None


_STEP = TypeAdapter(_Step)


@dataclass(frozen=True, slots=True)
class StoredSheet:
    database: Database

    def entries(self, region: str, need: Need, leads: Sequence[Lead] = ()) -> Sequence[Entry]:
        columns = [sheet_entries.c[field.name] for field in fields(Entry)]
        with self.database.reading() as db:
            rows = db.execute(select(*columns).where(_entries_of(region, need.id)))
            return [Entry(**row) for row in rows.mappings()]


def sheet_sweep(database: Database, editions: Callable[[], Mapping[str, str]]) -> Sweep:
    """`editions` gives, for each region that is indexed here, a hash of all that a sheet needs."""

    def begin_what_is_due() -> None:
        with database.reading() as db:
            stored = {row.region: row for row in db.execute(select(sheets))}
        long_ago = database.clock() - _STALLED_AFTER
        new, stalled = [], {}
        for region, edition in editions().items():
            row = stored.get(region)
            if row is None or row.edition != edition:
                new.append(_Step(region, edition, 0))
            elif row.needs_done < len(catalogue()):
                # One chain at a time, or their guides would push each other out of the index.
                if row.advanced_at >= long_ago:
                    return
                stalled[row.advanced_at] = _Step(region, edition, row.needs_done)
        if new:
            _begin(database, new[0], sheets.c.edition != new[0].edition)
        elif stalled:
            _begin(database, stalled[min(stalled)], sheets.c.advanced_at < long_ago)

    return Sweep("answer sheets", 5, begin_what_is_due)


def finding_handler(leads: Callable[[str, Need], Sequence[Lead]]) -> Handler:
    def find(job: Job) -> Finish:
        step = _STEP.validate_json(job.payload)
        needs = list(catalogue().values())[step.needs_done : step.needs_done + _NEEDS_A_JOB]
        found = {need.id: worth_reading(leads(step.region, need)) for need in needs}
        return partial(_enqueue, stage=_JUDGE, step=replace(step, leads=found))

    return Handler(_FIND, find)


def judging_handler(database: Database, reader: LeadReader) -> Handler:
    def judge(job: Job) -> Finish:
        step = _STEP.validate_json(job.payload)
        entries = {
            need.id: reader.entries(need, leads, StoredSheet(database).entries(step.region, need))
            for need_id, leads in (step.leads or {}).items()
            for need in [catalogue()[need_id]]
        }
        return partial(_store, step=step, entries=entries)

    return Handler(_JUDGE, judge)


def _begin(database: Database, step: _Step, is_due: ColumnElement[bool]) -> None:
    """Of the replicas that try at once, one succeeds."""
    with database.writing() as db:
        values = {"edition": step.edition, "needs_done": step.needs_done, "advanced_at": now(db)}
        statement = upsert(db, sheets).values(region=step.region, **values)
        claimed = statement.on_conflict_do_update(
            index_elements=["region"], set_=values, where=is_due
        )
        if db.execute(claimed.returning(sheets.c.region)).first():
            _enqueue(db, _FIND, step)


def _store(db: Connection, step: _Step, entries: Mapping[str, Sequence[Entry]]) -> None:
    done = step.needs_done + len(entries)
    advanced = db.execute(
        update(sheets)
        .where(sheets.c.region == step.region, sheets.c.edition == step.edition)
        .where(sheets.c.needs_done == step.needs_done)
        .values(needs_done=done, advanced_at=now(db))
    )
    # Otherwise the guide has changed or gone, and this chain ends.
    if not advanced.rowcount:
        return
    for need, own in entries.items():
        db.execute(delete(sheet_entries).where(_entries_of(step.region, need)))
        if own:
            rows = [{"region": step.region, "need": need, **asdict(entry)} for entry in own]
            db.execute(insert(sheet_entries), rows)
    if done < len(catalogue()):
        _enqueue(db, _FIND, _Step(step.region, step.edition, done))


def _enqueue(db: Connection, stage: Stage, step: _Step) -> None:
    job_queue.enqueue(db, stage, _STEP.dump_json(step).decode())


def _entries_of(region: str, need: str) -> ColumnElement[bool]:
    return and_(sheet_entries.c.region == region, sheet_entries.c.need == need)

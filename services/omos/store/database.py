"""Transactions, and what must happen only once they are committed."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

from sqlalchemy import Connection, Engine, exc, select

from omos.domain import OmosError
from omos.store.signals import Changes, Dispatcher, LocalChanges, LocalDispatcher, Service

Clock = Callable[[], datetime]

logger = logging.getLogger(__name__)


class DatabaseUnavailableError(OmosError):
    code = "database_unavailable"


class NotFoundError(OmosError):
    """The thing is gone, or is not this person's to see."""

    code = "not_found"


class ConflictError(OmosError):
    """The thing is not in the state that the request assumed."""

    code = "conflict"


def system_time() -> datetime:
    return datetime.now(UTC)


class Database:
    def __init__(
        self,
        engine: Engine,
        *,
        dispatcher: Dispatcher | None = None,
        changes: Changes | None = None,
        clock: Clock = system_time,
    ) -> None:
        self.engine = engine
        self.dispatcher = dispatcher or LocalDispatcher()
        self.changes = changes or LocalChanges()
        self.clock = clock
        self._is_sqlite = engine.dialect.name == "sqlite"
        # SQLite has one writer, and makes the others sleep and retry. A lock hands over at once.
        self._turn: AbstractContextManager[object] = (
            threading.Lock() if self._is_sqlite else nullcontext()
        )

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._connection(_Transaction(self)) as db:
            yield db

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Reads that all see one moment, for however long they take."""
        with self.reading() as db:
            if self._is_sqlite:
                db.exec_driver_sql("BEGIN")
            else:
                db.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                db.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
            yield db

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction. Keep it short and never nest it: on SQLite all writers take turns."""
        transaction = _Transaction(self)
        with self._turn, self._connection(transaction) as db:
            if self._is_sqlite:
                # A transaction that began as a read cannot wait for the write lock later.
                db.exec_driver_sql("BEGIN IMMEDIATE")
            yield db
            db.commit()
        for action in transaction.after_commit:
            try:
                action()
            except Exception:  # The work is stored; a lost wake-up must not report it as failed.
                logger.exception("An action after a commit failed.")

    def answers(self) -> bool:
        try:
            with self.reading() as db:
                db.execute(select(1))
        except DatabaseUnavailableError:
            return False
        return True

    def erase_deleted(self) -> None:
        """Empty SQLite's write-ahead log, where deleted text would otherwise linger."""
        if self._is_sqlite:
            with self._turn, self.reading() as db:
                db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def _connection(self, transaction: "_Transaction") -> Iterator[Connection]:
        try:
            with self.engine.connect() as db:
                yield db.execution_options(omos_transaction=transaction)
        except exc.SQLAlchemyError as error:
            if not _is_outage(error):
                raise
            raise DatabaseUnavailableError(
                "The database cannot be used just now; try again shortly."
            ) from error


def _is_outage(error: exc.SQLAlchemyError) -> bool:
    is_disconnect = isinstance(error, exc.DBAPIError) and error.connection_invalidated
    return is_disconnect or isinstance(
        error, exc.OperationalError | exc.InterfaceError | exc.TimeoutError
    )


@dataclass(frozen=True, slots=True)
class _Transaction:
    database: Database
    after_commit: list[Callable[[], object]] = field(default_factory=list)


def _transaction(db: Connection) -> _Transaction:
    transaction: _Transaction = db.get_execution_options()["omos_transaction"]
    return transaction


def now(db: Connection) -> datetime:
    return _transaction(db).database.clock()


def after_commit(db: Connection, action: Callable[[], object]) -> None:
    _transaction(db).after_commit.append(action)


def announce_change(db: Connection, topic: str) -> None:
    after_commit(db, partial(_transaction(db).database.changes.publish, topic))


def announce_job(db: Connection, service: Service, job_id: int) -> None:
    after_commit(db, partial(_transaction(db).database.dispatcher.job_ready, service, job_id))

"""Rate limits, counted in the database so that they hold across replicas."""

import hmac
import math
import secrets
from dataclasses import dataclass
from datetime import timedelta
from functools import cache

from sqlalchemy import Connection, Executable, bindparam, case, delete, select

from omos.domain import OmosError
from omos.store.database import now
from omos.store.tables.rate_limits import rate_counter_key, rate_counters
from omos.store.upserts import upsert_in

# SQLite serves one process, and a restart may well begin the counting anew.
_key_of_this_process = secrets.token_bytes(32)
_STORED_KEY = select(rate_counter_key.c.secret)


class RateLimitedError(OmosError):
    code = "rate_limited"

    def __init__(self, retry_after_seconds: int) -> None:
        super().__init__(f"That was too much at once; try again in {retry_after_seconds} seconds.")
        self.retry_after_seconds = retry_after_seconds


@dataclass(frozen=True, slots=True)
class RateLimit:
    name: str
    uses: int
    window: timedelta
    # Random tokens need no key, so their counts outlive a restart on SQLite too.
    counts_tokens: bool = False

    def spend(self, db: Connection, subject: object) -> None:
        """Count one use by the subject, or refuse it. The window starts with the first use."""
        moment = now(db)
        values = {
            "key_hash": self._hash(db, subject),
            "expires_at": moment + self.window,
            "moment": moment,
        }
        uses, expires_at = db.execute(_spending(db.dialect.name), values).one()
        if uses > self.uses:
            raise RateLimitedError(math.ceil((expires_at - moment).total_seconds()))

    def allows(self, db: Connection, subject: object) -> bool:
        """Like `spend`, for a caller to whom a refusal is no fault."""
        try:
            self.spend(db, subject)
        except RateLimitedError:
            return False
        return True

    def forgive(self, db: Connection, subject: object) -> None:
        db.execute(delete(rate_counters).filter_by(key_hash=self._hash(db, subject)))

    def _hash(self, db: Connection, subject: object) -> str:
        counted = f"{self.name}:{subject}"
        return _digest(b"", counted) if self.counts_tokens else keyed_hash(db, counted)


def keyed_hash(db: Connection, text: str) -> str:
    """Keyed, since there are so few addresses that anyone could try them all."""
    return _digest(_key(db), text)


def _digest(key: bytes, text: str) -> str:
    return hmac.new(key, text.encode(errors="surrogatepass"), "sha256").hexdigest()


@cache
def _spending(dialect: str) -> Executable:
    lapsed = rate_counters.c.expires_at <= bindparam("moment")
    insert = upsert_in(dialect, rate_counters).values(uses=1)
    return insert.on_conflict_do_update(
        index_elements=["key_hash"],
        set_={
            "uses": case((lapsed, 1), else_=rate_counters.c.uses + 1),
            "expires_at": case(
                (lapsed, insert.excluded.expires_at), else_=rate_counters.c.expires_at
            ),
        },
    ).returning(rate_counters.c.uses, rate_counters.c.expires_at)


def _key(db: Connection) -> bytes:
    """The same for all replicas, and with a part that no copy of the database holds."""
    if db.dialect.name == "sqlite":
        return _key_of_this_process
    # It never changes, so a connection reads it once.
    if "rate_key" not in db.info:
        db.info["rate_key"] = db.execute(_STORED_KEY).scalar_one()
    return f"{db.info['rate_key']}:{db.engine.url.password or ''}".encode()


def forget_lapsed_counters(db: Connection) -> None:
    lapsed = select(rate_counters.c.key_hash).where(rate_counters.c.expires_at <= now(db))
    # Waiting for a counter in use could deadlock with a request that spends two.
    idle = lapsed.with_for_update(skip_locked=True).correlate(None)
    db.execute(delete(rate_counters).where(rate_counters.c.key_hash.in_(idle)))

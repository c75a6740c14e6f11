"""Rate limits, counted in the database so that they hold across replicas."""

import math
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection, case, delete, select

from omos.domain import OmosError
from omos.store.database import now
from omos.store.tables.rate_limits import rate_counters
from omos.store.tokens import token_hash
from omos.store.upserts import upsert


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

    def spend(self, db: Connection, subject: object) -> None:
        """Count one use by the subject, or refuse it. The window starts with the first use."""
        moment = now(db)
        lapsed = rate_counters.c.expires_at <= moment
        insert = upsert(db, rate_counters).values(
            key_hash=self._key(subject), uses=1, expires_at=moment + self.window
        )
        uses, expires_at = db.execute(
            insert.on_conflict_do_update(
                index_elements=["key_hash"],
                set_={
                    "uses": case((lapsed, 1), else_=rate_counters.c.uses + 1),
                    "expires_at": case(
                        (lapsed, insert.excluded.expires_at), else_=rate_counters.c.expires_at
                    ),
                },
            ).returning(rate_counters.c.uses, rate_counters.c.expires_at)
        ).one()
        if uses > self.uses:
            raise RateLimitedError(math.ceil((expires_at - moment).total_seconds()))

    def forgive(self, db: Connection, subject: object) -> None:
        db.execute(delete(rate_counters).where(rate_counters.c.key_hash == self._key(subject)))

    def _key(self, subject: object) -> str:
        return token_hash(f"{self.name}:{subject}")


def forget_lapsed_counters(db: Connection) -> None:
    lapsed = select(rate_counters.c.key_hash).where(rate_counters.c.expires_at <= now(db))
    # Waiting for a counter in use could deadlock with a request that spends two.
    idle = lapsed.with_for_update(skip_locked=True).correlate(None)
    db.execute(delete(rate_counters).where(rate_counters.c.key_hash.in_(idle)))

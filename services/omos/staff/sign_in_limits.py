"""Limits on guessing passwords, with which a stranger cannot shut the staff out.

An address may be a whole office's or a proxy's, so it never decides alone.
"""

import hmac
import threading
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection

from omos.staff.passwords import password_matches
from omos.store.rate_limits import RateLimit, RateLimitedError
from omos.store.tokens import new_token

_WINDOW = timedelta(minutes=15)
_PER_BROWSER = RateLimit("sign-in browser", 5, _WINDOW)
_PER_ACCOUNT_AND_ADDRESS = RateLimit("sign-in", 20, _WINDOW)
_PER_ACCOUNT = RateLimit("sign-in account", 50, _WINDOW)
_PER_ADDRESS = RateLimit("sign-in address", 200, _WINDOW)
# Hashing is slow, and a flood of it would take the threads that accept messages.
_TURN_OF_BUSY_ADDRESSES = threading.Lock()


@dataclass(frozen=True, slots=True)
class Guest:
    address: str
    # Tells browsers at one address apart. Its holder can change it at will.
    browser: str = ""
    # From `new_mark`, if this browser has signed in before.
    mark: str = ""


@dataclass(frozen=True, slots=True)
class Attempt:
    password_hash: str | None
    counted: dict[RateLimit, object]
    # Set if the address has tried too often. The right password then still gets in.
    refusal: RateLimitedError | None = None

    def is_right(self, password: str) -> bool:
        if self.refusal is None:
            return password_matches(password, self.password_hash)
        if _TURN_OF_BUSY_ADDRESSES.acquire(blocking=False):
            try:
                if password_matches(password, self.password_hash):
                    return True
            finally:
                _TURN_OF_BUSY_ADDRESSES.release()
        raise self.refusal

    def forgive(self, db: Connection) -> None:
        for limit, subject in self.counted.items():
            limit.forgive(db, subject)


def count_attempt(db: Connection, email: str, password_hash: str | None, guest: Guest) -> Attempt:
    """Raises RateLimitedError. A browser with the account's mark answers only for itself."""
    if password_hash and _is_marked(guest.mark, password_hash):
        _PER_BROWSER.spend(db, guest.mark)
        return Attempt(password_hash, {_PER_BROWSER: guest.mark})
    refusal = None
    try:
        _PER_ADDRESS.spend(db, guest.address)
    except RateLimitedError as error:
        refusal = error
    counted: dict[RateLimit, object] = {
        _PER_BROWSER: (email, guest.address, guest.browser),
        _PER_ACCOUNT_AND_ADDRESS: (email, guest.address),
        _PER_ACCOUNT: email,
    }
    for limit, subject in counted.items():
        limit.spend(db, subject)
    return Attempt(password_hash, counted, refusal)


def new_mark(password_hash: str) -> str:
    """Shows that its holder once knew this password, and opens nothing."""
    return _signed(new_token(), password_hash)


def _is_marked(mark: str, password_hash: str) -> bool:
    return mark.isascii() and hmac.compare_digest(mark, _signed(mark.split(".")[0], password_hash))


def _signed(nonce: str, password_hash: str) -> str:
    return f"{nonce}.{hmac.new(password_hash.encode(), nonce.encode(), 'sha256').hexdigest()}"

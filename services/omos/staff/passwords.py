"""Argon2 hashes. They are slow on purpose, so make and check them outside any transaction."""

import threading
import unicodedata
from functools import cache
from typing import NewType

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from omos.domain import InputError

PasswordHash = NewType("PasswordHash", str)

MIN_PASSWORD_CHARACTERS = 12
MAX_PASSWORD_CHARACTERS = 256

_HASHER = PasswordHasher()
# Each hash takes 64 MiB, which a burst of sign-ins must not multiply.
_SLOTS = threading.BoundedSemaphore(2)


def hash_password(password: str) -> PasswordHash:
    if not MIN_PASSWORD_CHARACTERS <= len(password) <= MAX_PASSWORD_CHARACTERS:
        raise InputError(
            f"Choose a password of {MIN_PASSWORD_CHARACTERS} to {MAX_PASSWORD_CHARACTERS} "
            "characters; a few unrelated words work well."
        )
    with _SLOTS:
        return PasswordHash(_HASHER.hash(_as_bytes(password)))


def password_matches(password: str, password_hash: str | None) -> bool:
    """Takes as long without a hash as with one, so that timing does not reveal accounts."""
    try:
        with _SLOTS:
            _HASHER.verify(password_hash or _decoy_hash(), _as_bytes(password))
    except VerificationError:
        return False
    return bool(password_hash)


def _as_bytes(password: str) -> bytes:
    # Keyboards differ in how they compose umlauts.
    return unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")


@cache
def _decoy_hash() -> str:
    return _HASHER.hash("decoy")

from dataclasses import replace

import pytest

from omos.domain import InputError
from omos.staff import accounts
from omos.staff.passwords import hash_password
from omos.staff.sign_in_limits import Guest
from omos.staff.sign_ins import sign_in, sign_out, signed_in_account, start_sign_in
from omos.store.database import ConflictError, NotFoundError
from omos.store.rate_limits import RateLimitedError
from tests.support.chat import add_account

PASSWORD = "grüne Tür am Fluss"


def holder(database, token):
    with database.reading() as db:
        return signed_in_account(db, token)


def test_setup_links_make_one_admin_and_no_more(database):
    person = {"email": "a@example.org", "name": "A", "password_hash": "none"}
    with database.writing() as db:
        first, second = accounts.issue_setup_token(db), accounts.issue_setup_token(db)
        assert not accounts.setup_token_is_valid(db, first)
        admin = accounts.create_first_account(db, second, **person)

        assert (admin.role, admin.serves("anywhere")) == ("admin", True)
        assert accounts.issue_setup_token(db) is None
        for token in (first, second):
            with pytest.raises(NotFoundError):
                accounts.create_first_account(db, token, **person)


def test_guessing_is_throttled_without_locking_the_owner_out(database):
    ada = add_account(database, password_hash=hash_password(PASSWORD))
    for _ in range(5):
        assert sign_in(database, ada.email, "wrong", Guest("192.0.2.1")) is None
    with pytest.raises(RateLimitedError):
        sign_in(database, ada.email, PASSWORD, Guest("192.0.2.1"))

    token = sign_in(
        database, " ADA@example.org", PASSWORD.replace("ü", "u\u0308"), Guest("192.0.2.2")
    )

    assert holder(database, token) == ada


def test_an_unknown_address_cannot_sign_in(database):
    assert sign_in(database, "nobody@example.org", "decoy", Guest("192.0.2.1")) is None


@pytest.mark.parametrize("end", ["expiry", "sign-out", "deactivation", "new password"])
def test_a_sign_in_ends(database, clock, end):
    ada = add_account(database)
    with database.writing() as db:
        token = start_sign_in(db, ada)
    assert holder(database, token) == ada

    with database.writing() as db:
        {
            "expiry": lambda: clock.advance(hours=12),
            "sign-out": lambda: sign_out(db, token),
            "deactivation": lambda: accounts.update_account(db, ada.id, replace(ada, active=False)),
            "new password": lambda: accounts.set_password(db, ada.id, "other"),
        }[end]()

    assert holder(database, token) is None


def test_short_passwords_and_taken_addresses_are_refused(database):
    add_account(database, "Ada")

    with pytest.raises(InputError, match="12"):
        hash_password("short")
    with pytest.raises(ConflictError):
        add_account(database, "ADA")

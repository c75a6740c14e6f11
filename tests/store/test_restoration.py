import os
import stat
from dataclasses import replace
from datetime import date
from types import SimpleNamespace

import pytest
from sqlalchemy import delete, insert, select, update

from omos.chat.devices import conversation_for
from omos.domain import InputError
from omos.guide.storage import snapshots
from omos.regions.region_settings import RegionSettings, change_region, get_region_settings
from omos.reviewed_answers import reviewed_answers
from omos.staff import accounts, administration
from omos.staff.passwords import password_matches
from omos.staff.sign_ins import sign_out, signed_in_account
from omos.store.backups import back_up, opened_file
from omos.store.conversations import create_conversation
from omos.store.database import Database
from omos.store.engines import open_engine
from omos.store.exclusive_use import alone_with
from omos.store.restoration import forget_replaced, restore
from omos.store.schema import all_tables, migrate
from omos.workshop import invitations, participants
from tests.support.chat import API, Newcomer, add_account
from tests.support.desk import visit_of
from tests.support.stages import GUIDES, REGION

TABLES = all_tables().tables
WORDING = {"question": "Was kostet es?", "answer": "84 Euro.", "source": "Satzung"}


def column(database, table, name):
    with database.reading() as db:
        return db.scalars(select(TABLES[table].c[name]).order_by(*TABLES[table].primary_key)).all()


def opens(database, *newcomers):
    with database.reading() as db:
        return [conversation_for(db, each.token) is not None for each in newcomers]


@pytest.fixture
def monday(client, database, clock, tmp_path):
    """A district's state, and its backup."""
    stays, leaves = Newcomer.start(client), Newcomer.start(client)
    code = stays.request("POST", "/transfer").json()["code"]
    stolen = Newcomer(client, client.post(f"{API}/devices", json={"code": code}).json()["token"])
    staff = [add_account(database, name, "editor") for name in ("Ada", "Bea", "Cem")]
    visits = [visit_of(database, staff[2]) for _ in range(2)]
    with database.writing() as db:
        answer = WORDING | {"region": REGION, "state": "approved", "changed_at": clock.time}
        db.execute(insert(TABLES["reviewed_answers"]), [answer | {"expires": date(2026, 9, 1)}] * 3)
        snapshots.store_guide(db, snapshots.pack(GUIDES[REGION]), snapshots.Source.FILES)
        db.execute(
            insert(TABLES["workshop_invitations"]).values(
                region=REGION, name="Kurs", token_hash="x", revoked=False, created_at=clock.time
            )
        )
        (invitation,) = invitations.list_invitations(db, REGION)
        participants.admit_volunteer(db, invitation, "token", "Nick")
    back_up(database, file := tmp_path / "monday.db")
    clock.advance(hours=1)
    return SimpleNamespace(
        file=file, stays=stays, leaves=leaves, stolen=stolen, staff=staff, visits=visits
    )


@pytest.fixture
def tuesday(monday, database):
    """What people take back after the backup."""
    ada, bea, cem = monday.staff
    monday.leaves.request("DELETE").raise_for_status()
    monday.stays.request("DELETE", "/other-devices").raise_for_status()
    with database.writing() as db:
        administration.change_account(db, None, ada.id, replace(ada, active=False))
        administration.change_account(db, None, bea.id, replace(bea, regions=("elsewhere",)))
        accounts.set_password(db, bea.id, "new")
        sign_out(db, monday.visits[0])
        for answer_id in (1, 2):
            reviewed_answers.withdraw(db, answer_id, cem)
        reviewed_answers.discard(db, 2, cem)
        invitations.revoke(db, REGION, 1)
        snapshots.remove_guide(db, REGION)
    participants.erase_participant(database, REGION, 1)


@pytest.fixture
def elsewhere(tmp_path, clock):
    engine = open_engine(f"sqlite:///{tmp_path}/elsewhere/omos.db")
    yield Database(engine, clock=clock)
    engine.dispose()


@pytest.mark.usefixtures("tuesday")
def test_nothing_that_was_taken_back_returns(monday, database, tmp_path):
    for _ in range(2):
        restored = restore(monday.file, database, replace=True, keep_in=tmp_path)

        assert not restored.is_distrusted
        assert opens(database, monday.stays, monday.leaves, monday.stolen) == [True, False, False]
        assert column(database, "accounts", "active") == [False, True, True]
        assert column(database, "accounts", "regions") == [[REGION], ["elsewhere"], [REGION]]
        assert column(database, "accounts", "password_hash") == ["none", "new", "none"]
        assert column(database, "reviewed_answers", "state") == ["withdrawn", "approved"]
        assert column(database, "workshop_invitations", "revoked") == [True]
        assert column(database, "workshop_participants", "id") == []
        assert column(database, "guides", "region") == []
        with database.reading() as db:
            assert [bool(signed_in_account(db, each)) for each in monday.visits] == [False, True]


@pytest.mark.usefixtures("tuesday")
def test_what_was_lost_by_accident_returns_but_shut_if_it_was_revoked(monday, database, tmp_path):
    with database.writing() as db:
        for name in ("conversations", "accounts", "reviewed_answers"):
            db.execute(delete(TABLES[name]))

    restore(monday.file, database, replace=True, keep_in=tmp_path)

    assert opens(database, monday.stays, monday.leaves, monday.stolen) == [True, False, False]
    assert column(database, "accounts", "active") == [False, False, True]
    assert column(database, "reviewed_answers", "state") == ["withdrawn", "approved"]


def test_without_the_record_passwords_and_approvals_are_void(monday, elsewhere, tmp_path):
    for _ in range(2):
        assert restore(monday.file, elsewhere, replace=True, keep_in=tmp_path).is_distrusted

    (password_hash,) = set(column(elsewhere, "accounts", "password_hash"))
    assert not any(password_matches(password, password_hash) for password in ("", "decoy"))
    assert column(elsewhere, "sign_ins", "account_id") == []
    assert column(elsewhere, "reviewed_answers", "state") == ["draft"] * 3
    assert column(elsewhere, "workshop_invitations", "revoked") == [True]
    assert opens(elsewhere, monday.stays) == [True]


@pytest.mark.usefixtures("tuesday")
def test_a_later_backup_carries_the_record(monday, database, elsewhere, tmp_path):
    back_up(database, later := tmp_path / "tuesday.db")

    for file in (later, monday.file):
        restore(file, elsewhere, replace=True, keep_in=tmp_path)

    assert opens(elsewhere, monday.stays, monday.leaves, monday.stolen) == [True, False, False]


@pytest.mark.usefixtures("tuesday")
def test_the_record_deletes_no_stranger_with_the_same_id(database, elsewhere, clock, tmp_path):
    migrate(elsewhere)
    with elsewhere.writing() as db:
        answer = WORDING | {"region": REGION, "state": "draft", "changed_at": clock.time}
        for _ in range(2):
            create_conversation(db, REGION, None)
            db.execute(insert(TABLES["reviewed_answers"]), answer)
    back_up(elsewhere, file := tmp_path / "other.db")

    restore(file, database, replace=True, keep_in=tmp_path)

    assert column(database, "conversations", "id") == [1, 2]
    assert column(database, "reviewed_answers", "state") == ["draft", "draft"]


@pytest.mark.usefixtures("tuesday")
def test_a_copy_of_the_servers_file_from_before_the_record_publishes_nothing_withdrawn(
    monday, database, tmp_path
):
    with opened_file(monday.file) as copy, copy.writing() as db:
        db.execute(update(TABLES["installation"]).values(lineage="made by its migration"))

    assert restore(monday.file, database, replace=True, keep_in=tmp_path).is_move

    assert opens(database, monday.stays, monday.leaves, monday.stolen) == [True, False, False]
    assert column(database, "accounts", "active") == [False, True, True]
    assert column(database, "reviewed_answers", "state") == ["draft", "draft", "approved"]


def test_what_is_replaced_is_kept_in_private_for_seven_days(monday, client, database, tmp_path):
    later = Newcomer.start(client)

    kept = restore(monday.file, database, replace=True, keep_in=tmp_path / "kept").replaced

    assert stat.S_IMODE(kept.stat().st_mode) == 0o600
    assert opens(database, later) == [False]
    assert not restore(kept, database, replace=True, keep_in=tmp_path).is_distrusted
    assert opens(database, later) == [True]
    written = kept.stat().st_mtime
    for days, is_there in ((6.9, True), (7, False)):
        os.utime(kept, (written, written - days * 86_400))
        forget_replaced(kept.parent)
        assert kept.exists() == is_there


def test_nothing_is_replaced_that_cannot_be_kept(monday, client, database):
    later = Newcomer.start(client)

    with pytest.raises(InputError, match="OMOS_DATA_DIR"):
        restore(monday.file, database, replace=True, keep_in=monday.file / "no folder")

    assert opens(database, later) == [True]


def test_a_database_is_in_use_even_while_its_server_is_idle(
    monday, database, database_url, tmp_path
):
    with pytest.raises(InputError, match="in use"), alone_with(database_url):
        pass

    database.engine.dispose()
    with alone_with(database_url) as alone:
        assert restore(monday.file, alone, replace=True, keep_in=tmp_path).rows


def test_a_removed_receiver_and_a_corrected_number_do_not_return(database, tmp_path):
    def save(**values):
        with database.writing() as db:
            change_region(db, None, REGION, RegionSettings(**values))

    save(
        name="Stadt",
        notify_emails=["left@example.org"],
        notify_webhook=True,
        emergency_numbers={"women": "0821 111"},
    )
    back_up(database, file := tmp_path / "monday.db")
    save(name="Versehen", emergency_numbers={"women": "0821 222"})

    restore(file, database, replace=True, keep_in=tmp_path)

    with database.reading() as db:
        restored = get_region_settings(db, REGION)
    assert restored == RegionSettings(name="Stadt", emergency_numbers={"women": "0821 222"})

"""What outlives a restore: the deletions and revocations that came after the backup."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, RowMapping, Table, delete, insert, select, update

from omos.store.database import now
from omos.store.region_rows import delete_region_rows
from omos.store.retention_period import (
    keep_promised_period,
    store_retention_days,
    stored_retention_days,
)
from omos.store.revocations import birth_of, key_of
from omos.store.schema import all_tables
from omos.store.tables.accounts import accounts, password_links, setup_links, sign_ins
from omos.store.tables.conversations import (
    conversations,
    devices,
    mail_requests,
    return_codes,
    transfer_codes,
)
from omos.store.tables.decisions import decisions
from omos.store.tables.installation import installation, revocations
from omos.store.tables.materials import materials
from omos.store.tables.regions import region_settings
from omos.store.tables.reviewed_answers import reviewed_answers
from omos.store.tables.workshop import (
    workshop_annotations,
    workshop_invitations,
    workshop_participants,
)
from omos.store.upserts import upsert
from omos.store.yearly_counts import count_and_delete

# Too many and too short-lived to record. One counts only if the replaced database still has it.
_PASSES = (sign_ins, password_links, setup_links, transfer_codes, mail_requests)
_NO_SECOND_FACTOR = dict.fromkeys(("totp_secret", "totp_spent_until", "recovery_hashes"))
# An app's code is taken for this long before its time.
_CODE_LEAD = timedelta(seconds=30)
# What a revoked row takes over from its state in the replaced database.
_CARRIED = {
    accounts: (
        "role",
        "regions",
        "password_hash",
        "active",
        "invited",
        "disabled_at",
        *_NO_SECOND_FACTOR,
    ),
    reviewed_answers: (
        *("state", "question", "answer", "source"),
        *("expires", "conversation_id", "changed_at"),
        *("need", "counselors_only", "translations"),
    ),
    materials: tuple(each.name for each in materials.c if each.name not in {"id", "replaces_id"}),
    workshop_invitations: ("revoked",),
}
# The same for a region's settings: who is told of cases, whom people call, what protects them.
_CARRIED_SETTINGS = (
    *("notify_emails", "notify_webhook", "emergency_numbers"),
    *("privacy_url", "requires_consent", "requires_second_factor", "retention_days"),
    "attachments",
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Aftermath:
    """What the database knows beyond the backup. Read it before its rows are replaced."""

    lineage: str
    retention_days: int | None
    is_same_lineage: bool
    # Whether `entries` are all that happened after the backup.
    is_complete: bool
    # Each with its row's present state, if the row is still there.
    entries: Sequence[tuple[RowMapping, RowMapping | None]]
    passes: Mapping[Table, set[str]]


def read_aftermath(db: Connection, backup: Connection) -> Aftermath:
    lineage = db.execute(select(installation.c.lineage)).scalar_one()
    is_same_lineage = lineage == backup.scalar(select(installation.c.lineage))
    recorded = db.execute(select(revocations)).mappings().all()
    known = set(backup.scalars(select(revocations.c.token)))
    tables = all_tables().tables
    return Aftermath(
        lineage=lineage,
        retention_days=stored_retention_days(db),
        is_same_lineage=is_same_lineage,
        # A backup that knows more comes from a copy of this database, which went on without it.
        is_complete=is_same_lineage and known <= {entry["token"] for entry in recorded},
        entries=[
            (entry, _present_state(db, tables[entry["table_name"]], entry))
            for entry in recorded
            if entry["token"] not in known
        ],
        passes={table: set(db.scalars(select(key_of(table)))) for table in _PASSES},
    )


def replay(db: Connection, aftermath: Aftermath, *, is_move: bool) -> None:
    """Apply it to the restored rows. A server's own file is its own record, and moves as it is."""
    tables = all_tables().tables
    for entry, present in sorted(aftermath.entries, key=lambda each: _turn(each[0])):
        db.execute(insert(revocations).values(**entry))
        table = tables[entry["table_name"]]
        if aftermath.is_same_lineage or entry["born_at"] or table in (devices, return_codes):
            _apply(db, table, entry, present)
        elif table is reviewed_answers:  # Nothing tells whether this is the same answer.
            _unapprove(db, *_concerns(table, entry))
    if aftermath.is_same_lineage or stored_retention_days(db) is None:
        store_retention_days(db, aftermath.retention_days)
    if aftermath.is_same_lineage or not is_move:
        for table, held in aftermath.passes.items():
            for key in set(db.scalars(select(key_of(table)))) - held:
                db.execute(delete(table).where(key_of(table) == key))
    if not is_move:
        db.execute(update(installation).values(lineage=aftermath.lineage))
        # Nothing records which of the apps' codes were used, so none so far counts any more.
        with_app = update(accounts).where(accounts.c.totp_secret.is_not(None))
        db.execute(with_app.values(totp_spent_until=now(db) + _CODE_LEAD))
        if not aftermath.is_complete:
            _distrust(db)


def _turn(entry: RowMapping) -> int:
    """An erased region may have been set up again, so it comes first.

    An approval saves a draft from the deletion of its conversation, so deletions come last.
    """
    if not entry["deleted"]:
        return 1
    return 0 if entry["table_name"] == region_settings.name else 2


def _present_state(db: Connection, table: Table, entry: RowMapping) -> RowMapping | None:
    return db.execute(select(table).where(*_concerns(table, entry))).mappings().first()


def _concerns(table: Table, entry: RowMapping) -> list[ColumnElement[bool]]:
    key = key_of(table)
    born = [birth_of(table) == entry["born_at"]] if entry["born_at"] else []
    return [key == key.type.python_type(entry["row_key"]), *born]


def _apply(db: Connection, table: Table, entry: RowMapping, present: RowMapping | None) -> None:
    concerned = _concerns(table, entry)
    if table is region_settings and entry["deleted"]:
        delete_region_rows(db, entry["row_key"])
    elif table is region_settings:
        if present:
            _carry_settings(db, entry["row_key"], present["settings"])
    elif table is decisions:  # A page that was barred after the backup stays barred.
        db.execute(delete(table).where(*concerned))
        if present:
            db.execute(insert(table).values(**present))
    elif not entry["deleted"]:
        values = {name: present[name] for name in _CARRIED[table]} if present else _shut(db, table)
        db.execute(update(table).where(*concerned).values(values))
    elif present is None and table is conversations:
        count_and_delete(db, *concerned)
    elif present is None:
        if table is workshop_participants:  # Their ticks would outlive them, as after expiry.
            erased = select(table.c.id).where(*concerned)
            ticks = workshop_annotations
            db.execute(delete(ticks).where(ticks.c.participant_id.in_(erased)))
        db.execute(delete(table).where(*concerned))


def _carry_settings(db: Connection, region: str, later: Mapping[str, Any]) -> None:
    restored = db.scalar(select(region_settings.c.settings).filter_by(region=region)) or {}
    earlier_days = restored.get("retention_days") or stored_retention_days(db)
    if earlier_days and later.get("retention_days") != restored.get("retention_days"):
        keep_promised_period(db, region, earlier_days)
    carried = {name: later[name] for name in _CARRIED_SETTINGS if name in later}
    values = {"settings": restored | carried}
    row = upsert(db, region_settings).values(region=region, **values)
    db.execute(row.on_conflict_do_update(index_elements=["region"], set_=values))


def _shut(db: Connection, table: Table) -> dict[str, Any]:
    """For a revoked row whose later state is gone."""
    states: dict[Table, dict[str, Any]] = {
        accounts: {
            "active": False,
            "disabled_at": now(db),
            "password_hash": "",
            "invited": True,
            **_NO_SECOND_FACTOR,
        },
        reviewed_answers: {"state": "withdrawn", "conversation_id": None, "changed_at": now(db)},
        materials: {"in_use": False, "changed_at": now(db)},
        workshop_invitations: {"revoked": True},
    }
    return states[table]


def _unapprove(db: Connection, *conditions: ColumnElement[bool]) -> None:
    approved = update(reviewed_answers).filter_by(state="approved")
    db.execute(approved.where(*conditions).values(state="draft"))


def _distrust(db: Connection) -> None:
    """Nobody knows what was taken back, so whatever lets people in or is public waits for a yes."""
    db.execute(update(accounts).values(password_hash="", invited=True, **_NO_SECOND_FACTOR))
    _unapprove(db)
    db.execute(update(materials).values(in_use=False, changed_at=now(db)))
    db.execute(update(workshop_invitations).values(revoked=True))
    for table in _PASSES:
        db.execute(delete(table))

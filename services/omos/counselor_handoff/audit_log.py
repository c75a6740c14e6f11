"""The audit trail as admins read it, and its entries that concern no case."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, and_, func, insert, or_, select, true

from omos.counselor_handoff.accounts import Account, list_accounts
from omos.store.database import now
from omos.store.tables.accounts import accounts, audit_trail

PAGE_ENTRIES = 50

# Begins the actions whose subject is an account.
_ACCOUNT_ACTION = "account_"


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    id: int
    created_at: datetime
    action: str
    # None for the operator at the command line.
    actor: str | None
    region: str | None
    case_id: int | None
    subject_id: int | None
    # Where the subject is an account.
    subject_name: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    region: str | None = None
    account_id: int | None = None
    case_id: int | None = None
    # Only entries older than the one with this id.
    before: int | None = None


def record_change(
    db: Connection,
    actor: Account | None,
    action: str,
    *,
    subject_id: int | None = None,
    region: str | None = None,
) -> None:
    db.execute(
        insert(audit_trail)
        .values(account_id=actor.id if actor else None, action=action)
        .values(subject_id=subject_id, region=region, created_at=now(db))
    )


def read_trail(db: Connection, admin: Account, selection: Selection) -> list[Entry]:
    """A page of what the admin may see, newest first."""
    trail, subjects = audit_trail.c, accounts.alias("subjects")
    concerns_account = trail.action.startswith(_ACCOUNT_ACTION, autoescape=True)
    wanted = {
        trail.region: selection.region,
        trail.account_id: selection.account_id,
        trail.case_id: selection.case_id,
    }
    query = (
        select(trail.id, trail.created_at, trail.action, trail.region, trail.case_id)
        .add_columns(trail.subject_id, accounts.c.name.label("actor"))
        .add_columns(subjects.c.name.label("subject_name"))
        .outerjoin(accounts, accounts.c.id == trail.account_id)
        .outerjoin(subjects, and_(concerns_account, subjects.c.id == trail.subject_id))
        .where(_is_visible(db, admin))
        .where(*(column == value for column, value in wanted.items() if value is not None))
        .where(true() if selection.before is None else trail.id < selection.before)
        .order_by(trail.id.desc())
        .limit(PAGE_ENTRIES)
    )
    return [Entry(**row) for row in db.execute(query).mappings()]


def _is_visible(db: Connection, admin: Account) -> ColumnElement[bool]:
    """What was done in the admin's regions, and what concerns the accounts that they manage."""
    if admin.regions is None:
        return true()
    managed = [each.id for each in list_accounts(db) if admin.may_administer(each.regions)]
    concerned = func.coalesce(audit_trail.c.subject_id, audit_trail.c.account_id)
    return or_(
        audit_trail.c.region.in_(admin.regions),
        and_(audit_trail.c.region.is_(None), concerned.in_(managed)),
    )

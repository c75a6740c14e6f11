"""What a counselor has typed and not yet sent. Nobody else sees it."""

from collections.abc import Iterable, Mapping

from sqlalchemy import ColumnElement, Connection, delete, insert, select

from omos.counselor_handoff.accounts import Account
from omos.counselor_handoff.cases import Case
from omos.counselor_handoff.desk import lock_case, renew_claim
from omos.store.tables.desk import drafts


def save_draft(db: Connection, case_id: int, account: Account, fields: Mapping[str, str]) -> None:
    """Replace these fields and keep the others. Typing counts as working on the case."""
    case = lock_case(db, case_id, account)
    drop_draft(db, case, account, fields)
    owner = {"conversation_id": case.conversation_id, "account_id": account.id}
    if rows := [owner | {"field": field, "text": text} for field, text in fields.items() if text]:
        db.execute(insert(drafts), rows)
    renew_claim(db, case, account)


def drop_draft(db: Connection, case: Case, account: Account, fields: Iterable[str]) -> None:
    db.execute(delete(drafts).where(_belongs(case, account), drafts.c.field.in_(list(fields))))


def read_draft(db: Connection, case: Case, account: Account) -> dict[str, str]:
    rows = db.execute(select(drafts).where(_belongs(case, account)))
    return {row.field: row.text for row in rows}


def _belongs(case: Case, account: Account) -> ColumnElement[bool]:
    return (drafts.c.conversation_id == case.conversation_id) & (drafts.c.account_id == account.id)

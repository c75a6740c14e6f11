"""Links by which volunteers come without an account."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, func, insert, select, update

from omos.domain import InputError
from omos.store.database import NotFoundError, now
from omos.store.revocations import record_revocation
from omos.store.tables.workshop import workshop_invitations as invitations
from omos.store.tables.workshop import workshop_participants as participants
from omos.store.tokens import token_hash
from omos.workshop.snapshots import one_line

MAX_INVITATION_CHARACTERS = 60


@dataclass(frozen=True, slots=True, kw_only=True)
class Invitation:
    id: int
    region: str
    # For the editors: whom it was given to.
    name: str
    revoked: bool
    created_at: datetime
    volunteers: int


_VOLUNTEERS = select(func.count()).where(participants.c.invitation_id == invitations.c.id)
_INVITATIONS = select(
    *invitations.c["id", "region", "name", "revoked", "created_at"],
    _VOLUNTEERS.scalar_subquery().label("volunteers"),
)


def invite(db: Connection, region: str, name: str, token: str) -> None:
    """The link's token cannot be looked up again."""
    name = one_line(name)
    if not 0 < len(name) <= MAX_INVITATION_CHARACTERS:
        raise InputError("Name the invitation with 1 to 60 characters.")
    db.execute(
        insert(invitations).values(
            region=region,
            name=name,
            token_hash=token_hash(token),
            revoked=False,
            created_at=now(db),
        )
    )


def revoke(db: Connection, region: str, invitation_id: int) -> None:
    """Shut out those who came by it, too. Their work stays."""
    this = update(invitations).filter_by(id=invitation_id, region=region)
    if not db.execute(this.values(revoked=True)).rowcount:
        raise NotFoundError("There is no such invitation.")
    record_revocation(db, invitations, invitations.c.id == invitation_id)


def open_invitation(db: Connection, token: str) -> Invitation:
    valid = _INVITATIONS.where(
        invitations.c.token_hash == token_hash(token), ~invitations.c.revoked
    )
    row = db.execute(valid).first()
    if row is None:
        raise NotFoundError("This invitation is not valid any more; ask for a new link.")
    return Invitation(**row._mapping)


def list_invitations(db: Connection, region: str) -> list[Invitation]:
    listed = _INVITATIONS.where(invitations.c.region == region).order_by(invitations.c.id.desc())
    return [Invitation(**row._mapping) for row in db.execute(listed)]

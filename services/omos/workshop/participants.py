"""Who annotates and plays: volunteers, staff, configurations of the chat and answer files."""

from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from sqlalchemy import ColumnElement, Connection, delete, false, func, select, update

from omos.domain import InputError
from omos.store.database import Database, NotFoundError, now
from omos.store.revocations import record_deletion
from omos.store.tables.workshop import workshop_annotations as annotations
from omos.store.tables.workshop import workshop_invitations as invitations
from omos.store.tables.workshop import workshop_participants as participants
from omos.store.tables.workshop import workshop_plays as plays
from omos.store.tokens import token_hash
from omos.store.upserts import upsert
from omos.workshop.invitations import Invitation
from omos.workshop.snapshots import one_line

MAX_NICKNAME_CHARACTERS = 30


class ParticipantKind(StrEnum):
    PERSON = "person"
    CHAT = "chat"
    FILE = "file"


@dataclass(frozen=True, slots=True, kw_only=True)
class Participant:
    id: int
    region: str
    kind: str
    name: str
    # Came by an invitation that is now revoked.
    shut_out: bool
    annotations: int
    answers: int


def _count(*conditions: ColumnElement[bool]) -> ColumnElement[int]:
    return select(func.count()).where(*conditions).scalar_subquery()


_PARTICIPANTS = select(
    *participants.c["id", "region", "kind", "name"],
    func.coalesce(invitations.c.revoked, false()).label("shut_out"),
    _count(
        annotations.c.participant_id == participants.c.id, annotations.c.lines.is_not(None)
    ).label("annotations"),
    _count(plays.c.participant_id == participants.c.id, plays.c.answer.is_not(None)).label(
        "answers"
    ),
).select_from(participants.outerjoin(invitations))


def find_volunteer(db: Connection, region: str, token: str) -> Participant | None:
    return _find(db, region, participants.c.token_hash == token_hash(token))


def find_member(db: Connection, region: str, account_id: int) -> Participant | None:
    return _find(db, region, participants.c.account_id == account_id)


def list_participants(db: Connection, region: str) -> list[Participant]:
    listed = _PARTICIPANTS.where(participants.c.region == region)
    rows = db.execute(listed.order_by(participants.c.folded_name))
    return [Participant(**row._mapping) for row in rows]


def admit_volunteer(db: Connection, invitation: Invitation, token: str, nickname: str) -> None:
    """One who comes again by another link stays one person, and so gets no question twice."""
    if known := find_volunteer(db, invitation.region, token):
        db.execute(update(participants).filter_by(id=known.id).values(invitation_id=invitation.id))
    else:
        identity = {"invitation_id": invitation.id, "token_hash": token_hash(token)}
        _add_person(db, invitation.region, nickname, **identity)


def admit_member(db: Connection, region: str, account_id: int, nickname: str) -> None:
    if not find_member(db, region, account_id):
        _add_person(db, region, nickname, account_id=account_id)


def enter_system(db: Connection, region: str, kind: ParticipantKind, name: str) -> int:
    """The id of the system with this name, new or not."""
    _add(db, region, kind, name)
    same = select(participants.c.id).filter_by(
        region=region, kind=kind, folded_name=name.casefold()
    )
    system_id: int = db.execute(same).scalar_one()
    return system_id


def note_activity(db: Connection, participant_id: int) -> None:
    db.execute(update(participants).filter_by(id=participant_id).values(active_at=now(db)))


def erase_participant(database: Database, region: str, participant_id: int) -> None:
    """Delete the participant with every tick, comment, answer and report."""
    with database.writing() as db:
        if not _find(db, region, participants.c.id == participant_id):
            raise NotFoundError("There is no such participant.")
        record_deletion(db, participants, participants.c.id == participant_id)
        db.execute(delete(annotations).filter_by(participant_id=participant_id))
        db.execute(delete(participants).filter_by(id=participant_id))
    database.erase_deleted()


def forget_idle_people(database: Database, retention: timedelta) -> None:
    """Delete their nicknames and all that they wrote. The ticks stay, tied to nobody."""
    with database.writing() as db:
        is_idle = participants.c.active_at <= now(db) - retention
        db.execute(
            delete(participants).where(participants.c.kind == ParticipantKind.PERSON, is_idle)
        )
        orphans = update(annotations).where(
            annotations.c.participant_id.is_(None), annotations.c.comment != ""
        )
        db.execute(orphans.values(comment=""))
    database.erase_deleted()


def _find(db: Connection, region: str, condition: ColumnElement[bool]) -> Participant | None:
    row = db.execute(_PARTICIPANTS.where(participants.c.region == region, condition)).first()
    return Participant(**row._mapping) if row else None


def _add_person(db: Connection, region: str, nickname: str, **identity: object) -> None:
    nickname = one_line(nickname)
    if not 0 < len(nickname) <= MAX_NICKNAME_CHARACTERS:
        raise InputError("Choose a nickname of 1 to 30 characters.")
    if not _add(db, region, ParticipantKind.PERSON, nickname, **identity):
        raise InputError("Someone already has this nickname; choose another.")


def _add(db: Connection, region: str, kind: ParticipantKind, name: str, **identity: object) -> bool:
    insert = upsert(db, participants).values(
        region=region,
        kind=kind,
        name=name,
        folded_name=name.casefold(),
        joined_at=now(db),
        active_at=now(db),
        **identity,
    )
    return db.scalar(insert.on_conflict_do_nothing().returning(participants.c.id)) is not None

"""The workshop: pages, questions, invitations, participants, annotations and quiz plays."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.schema import SchemaItem
from sqlalchemy.types import TypeEngine

revision = "0006"
down_revision = "0005"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    _create_questions()
    _create_participants()
    _create_their_work()


def _create_questions() -> None:
    _create(
        "workshop_pages",
        *_required(sa.Text(), "region", "digest", "path", "german_path", "language"),
        *_required(sa.JSON(), "lines", "headings"),
        sa.Column("split", sa.Text()),
        sa.UniqueConstraint("region", "digest"),
    )
    op.create_table(
        "workshop_steps",
        *_reference("page_id", "workshop_pages"),
        *_required(sa.Text(), "step"),
        sa.Column("failed_by", sa.Text()),
        sa.PrimaryKeyConstraint("page_id", "step"),
    )
    _create(
        "workshop_questions",
        *_reference("page_id", "workshop_pages"),
        *_required(sa.Text(), "region", "text", "fingerprint", "state", "origin"),
        *_optional(sa.Text(), "written_by", "locator", "evidence_model", "verdict", "grader"),
        *_optional(sa.JSON(), "paragraph", "evidence"),
        *_optional(sa.Integer(), "rating_without", "rating_with"),
        sa.UniqueConstraint("region", "fingerprint"),
    )
    op.create_index(None, "workshop_questions", ["page_id"])


def _create_participants() -> None:
    _create(
        "workshop_invitations",
        *_required(sa.Text(), "region", "name", "token_hash"),
        *_required(sa.Boolean(), "revoked"),
        *_required(sa.DateTime(), "created_at"),
        sa.UniqueConstraint("token_hash"),
    )
    op.create_index(None, "workshop_invitations", ["region"])
    _create(
        "workshop_participants",
        *_required(sa.Text(), "region", "kind", "name", "folded_name"),
        *_reference("account_id", "accounts", nullable=True),
        *_reference("invitation_id", "workshop_invitations", nullable=True),
        sa.Column("token_hash", sa.Text()),
        *_required(sa.DateTime(), "joined_at", "active_at"),
        sa.UniqueConstraint("region", "kind", "folded_name"),
        sa.UniqueConstraint("account_id", "region"),
        sa.UniqueConstraint("token_hash", "region"),
    )
    op.create_index(None, "workshop_participants", ["invitation_id"])


def _create_their_work() -> None:
    _create(
        "workshop_annotations",
        *_reference("question_id", "workshop_questions"),
        *_reference("participant_id", "workshop_participants", nullable=True, ondelete="SET NULL"),
        sa.Column("lines", sa.JSON()),
        *_required(sa.Boolean(), "skipped"),
        *_required(sa.Text(), "comment"),
        *_required(sa.DateTime(), "handed_out_at"),
        sa.Column("answered_at", sa.DateTime()),
        sa.UniqueConstraint("question_id", "participant_id"),
    )
    op.create_index(None, "workshop_annotations", ["participant_id"])
    _create(
        "workshop_plays",
        *_reference("question_id", "workshop_questions"),
        *_reference("participant_id", "workshop_participants"),
        *_required(sa.Boolean(), "practice"),
        *_optional(sa.Text(), "answer", "grader", "report"),
        *_optional(sa.DateTime(), "graded_at", "leased_until"),
        sa.Column("rating", sa.Integer()),
        sa.Column("liked", sa.Boolean()),
        sa.UniqueConstraint("question_id", "participant_id"),
    )
    op.create_index(None, "workshop_plays", ["participant_id"])


def _create(name: str, *items: SchemaItem) -> None:
    op.create_table(name, sa.Column("id", ID, primary_key=True), *items, sqlite_autoincrement=True)


def _required(kind: TypeEngine[Any], *names: str) -> list[SchemaItem]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _optional(kind: TypeEngine[Any], *names: str) -> list[SchemaItem]:
    return [sa.Column(name, kind) for name in names]


def _reference(
    name: str, table: str, *, nullable: bool = False, ondelete: str = "CASCADE"
) -> list[SchemaItem]:
    return [
        sa.Column(name, ID, nullable=nullable),
        sa.ForeignKeyConstraint([name], [f"{table}.id"], ondelete=ondelete),
    ]

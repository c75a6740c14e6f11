"""Notes, drafts and appointments, and indexes in the order of the queue."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "notes",
        sa.Column("id", ID, primary_key=True),
        _reference("conversation_id", "conversations", "CASCADE", nullable=False, index=True),
        _reference("account_id", "accounts", "SET NULL", index=True),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "drafts",
        _reference("conversation_id", "conversations", "CASCADE", primary_key=True),
        _reference("account_id", "accounts", "CASCADE", primary_key=True, index=True),
        sa.Column("field", sa.Text(), primary_key=True),
        sa.Column("text", sa.Text(), nullable=False),
    )
    op.create_table(
        "appointments",
        _reference("message_id", "messages", "CASCADE", primary_key=True, autoincrement=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("starts_at", sa.DateTime(), nullable=False),
        sa.Column("ends_at", sa.DateTime(), nullable=False),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("bring", sa.Text(), nullable=False),
        sa.Column("bring_original", sa.Text()),
    )
    op.drop_index("ix_cases_state_urgent_waiting_since", "cases")
    op.drop_index("ix_cases_state_closed_at", "cases")
    op.create_index(
        "ix_cases_queue",
        "cases",
        ["state", sa.column("urgent").desc(), "waiting_since", "id", "region", "language"],
    )
    op.create_index("ix_cases_closed", "cases", ["state", "closed_at", "id", "region", "language"])
    op.create_index("ix_cases_claimed", "cases", ["state", "claimed_by"])


def _reference(name: str, table: str, on_delete: str, **options: Any) -> sa.Column[int]:
    return sa.Column(name, ID, sa.ForeignKey(f"{table}.id", ondelete=on_delete), **options)

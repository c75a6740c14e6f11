"""Invitations, the account that an action concerns, and reviewed answers."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column(
        "accounts", sa.Column("invited", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("accounts", sa.Column("disabled_at", sa.DateTime()))
    op.add_column("audit_trail", sa.Column("subject_id", ID))
    op.create_table(
        "password_links",
        sa.Column("token_hash", sa.Text(), nullable=False),
        sa.Column("account_id", ID, nullable=False),
        sa.Column("issued_by", ID),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("token_hash"),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["issued_by"], ["accounts.id"], ondelete="SET NULL"),
        sa.UniqueConstraint("account_id"),
    )
    op.create_index(None, "password_links", ["issued_by"])
    op.create_table(
        "reviewed_answers",
        sa.Column("id", ID, nullable=False),
        sa.Column("region", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("answer", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("expires", sa.Date()),
        sa.Column("url", sa.Text()),
        sa.Column("conversation_id", ID),
        sa.Column("drafted_by", ID),
        sa.Column("changed_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.ForeignKeyConstraint(["conversation_id"], ["conversations.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["drafted_by"], ["accounts.id"], ondelete="SET NULL"),
        sqlite_autoincrement=True,
    )
    for column in ("region", "conversation_id", "drafted_by"):
        op.create_index(None, "reviewed_answers", [column])

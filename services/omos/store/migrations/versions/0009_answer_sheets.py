"""Each guide's answer sheet."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "sheets",
        sa.Column("region", sa.Text(), nullable=False),
        sa.Column("edition", sa.Text(), nullable=False),
        sa.Column("needs_done", sa.Integer(), nullable=False),
        sa.Column("advanced_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("region"),
    )
    op.create_table(
        "sheet_entries",
        sa.Column("region", sa.Text(), nullable=False),
        sa.Column("need", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("section", sa.Text(), nullable=False),
        sa.Column("reading", sa.Text(), nullable=False),
        sa.Column("reader", sa.Text(), nullable=False),
        sa.Column("confidence", sa.Float(), nullable=False),
        sa.Column("chance", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(["region"], ["sheets.region"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("region", "need", "path", "section"),
    )

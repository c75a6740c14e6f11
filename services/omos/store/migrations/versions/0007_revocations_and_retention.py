"""The record of revocations, the retention period, and keyed rate counters."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    installation = op.create_table(
        "installation",
        sa.Column("lineage", sa.Text(), nullable=False),
        sa.Column("retention_days", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("lineage"),
    )
    op.bulk_insert(installation, [{"lineage": secrets.token_hex(16)}])
    op.create_table(
        "revocations",
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("table_name", sa.Text(), nullable=False),
        sa.Column("row_key", sa.Text(), nullable=False),
        sa.Column("born_at", sa.DateTime(), nullable=True),
        sa.Column("deleted", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("token"),
    )
    key = op.create_table(
        "rate_counter_key",
        sa.Column("secret", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("secret"),
    )
    op.bulk_insert(key, [{"secret": secrets.token_hex(32)}])
    # Their hashes have no key, so the addresses can be found by trying all.
    op.execute("DELETE FROM rate_counters")
    op.add_column(
        "conversations",
        sa.Column("may_be_held", sa.Boolean(), server_default=sa.false(), nullable=False),
    )
    # It was made of the Host header of whoever approved the answer.
    op.drop_column("reviewed_answers", "url")

"""The files that guides are served from, and the sizes that stored guides had."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("guides", sa.Column("earlier_sizes", sa.JSON(none_as_null=True), nullable=True))
    op.create_table(
        "guide_paths",
        sa.Column("region", sa.Text(), nullable=False),
        sa.Column("paths", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("region"),
    )

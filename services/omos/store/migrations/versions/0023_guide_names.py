"""A region's name as its guide spells it, for the processes that hold no guide."""

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    for table in ("guides", "guide_paths"):
        op.add_column(table, sa.Column("name", sa.Text(), nullable=True))

"""Cases of high stakes, and emergencies that wait for a reply."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    for name in ("high_stakes", "alarmed"):
        op.add_column(
            "cases", sa.Column(name, sa.Boolean(), server_default=sa.false(), nullable=False)
        )
    op.drop_index("ix_cases_queue", "cases")
    op.create_index(
        "ix_cases_queue",
        "cases",
        [
            *("state", sa.column("urgent").desc(), sa.column("high_stakes").desc()),
            *("waiting_since", "id", "region", "language"),
        ],
    )

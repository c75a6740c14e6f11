"""A job's payload is read once, a moment later, so compressing it only costs time."""

from alembic import op

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":
        op.execute("ALTER TABLE jobs ALTER COLUMN payload SET STORAGE EXTERNAL")

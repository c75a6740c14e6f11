"""Questions that wait for an answer begin anew, since the stages hand each other more now."""

from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.execute(
        "UPDATE jobs SET stage = 'triage', service = 'retriever', payload = '' "
        "WHERE stage IN ('translate', 'retrieve', 'read')"
    )

"""A region's rules for a command with no server."""

from omos.answering.receivers import sends_messages_outside
from omos.chat.rules import chat_rules
from omos.domain import RegionRules
from omos.settings import Settings
from omos.wiring.guides import opened_database
from omos.wiring.store import missing_database_file


def rules_of(settings: Settings, region: str, *, as_served: bool) -> RegionRules:
    """Those of this installation's chat, or else those of a staffed region that has set nothing."""
    if as_served and not missing_database_file(settings):
        with opened_database(settings) as database, database.reading() as db:
            return chat_rules(db, region, settings)
    return RegionRules(
        retention_days=settings.retention_days,
        sent_outside=sends_messages_outside(settings),
        attachments=True,
    )

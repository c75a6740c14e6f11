"""The periodic work of a gateway, in one process and in a cluster alike."""

from functools import partial

from omos.chat.newcomer_mails import announce_replies
from omos.chat.sweeps import chat_sweeps
from omos.jobs.calls import abandoned_calls_sweep
from omos.jobs.work import Sweep
from omos.settings import Settings
from omos.store.database import Database
from omos.store.restoration import forget_replaced
from omos.wiring.store import folder_of_replaced
from omos.wiring.workshop import workshop_sweeps


def build_sweeps(settings: Settings, database: Database) -> list[Sweep]:
    return [
        *chat_sweeps(database, settings),
        *(
            [Sweep("reply mails", 30, partial(announce_replies, database))]
            if settings.smtp_host
            else []
        ),
        abandoned_calls_sweep(database),
        Sweep("replaced databases", 600, partial(forget_replaced, folder_of_replaced(settings))),
        *workshop_sweeps(settings, database),
    ]

"""Searches a guide from a process that has no models."""

from collections.abc import Callable

from pydantic import TypeAdapter

from omos.answering.ports import Candidate
from omos.chat.arrivals import OverloadedError
from omos.jobs.calls import Call, CallFailedError
from omos.jobs.work import Handler, Stage
from omos.store.database import Database
from omos.store.signals import Service

_SEARCH = Call(
    Stage("search", Service.RETRIEVER, max_attempts=2),
    TypeAdapter(tuple[str, str]),
    TypeAdapter(tuple[Candidate, ...]),
)
_WAIT_SECONDS = 20


def search_by_job(database: Database, region: str, text: str) -> tuple[Candidate, ...]:
    try:
        return _SEARCH.run(database, (region, text), wait_seconds=_WAIT_SECONDS)
    except CallFailedError as error:
        raise OverloadedError(
            "The guide cannot be searched just now; try again shortly."
        ) from error


def search_handler(search: Callable[[str, str], tuple[Candidate, ...]]) -> Handler:
    return _SEARCH.handler(lambda request: search(*request))

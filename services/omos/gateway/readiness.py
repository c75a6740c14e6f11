"""What gateways and workers alike say about their database and their start."""

from collections.abc import Callable

from starlette.responses import JSONResponse

from omos.monitoring.chat_metrics import DATABASE_UNWRITABLE, DATABASE_UP
from omos.store.health import DatabaseHealth
from omos.store.outages import DatabaseUnwritableError


def readiness(health: DatabaseHealth, is_loaded: Callable[[], bool]) -> JSONResponse:
    fault = health.fault()
    if isinstance(fault, DatabaseUnwritableError):
        return JSONResponse({"status": "database unwritable", "cause": str(fault)}, 503)
    if fault:
        return JSONResponse({"status": "no database"}, 503)
    if not is_loaded():
        return JSONResponse({"status": "loading"}, 503)
    return JSONResponse({"status": "ready"})


def measure_database(health: DatabaseHealth) -> None:
    fault = health.fault()
    DATABASE_UP.set(fault is None)
    DATABASE_UNWRITABLE.set(isinstance(fault, DatabaseUnwritableError))

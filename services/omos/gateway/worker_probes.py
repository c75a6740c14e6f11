"""A worker's probes and metrics, under the same paths as a gateway's.

On Starlette alone, as FastAPI would add 6 MB to each worker.
"""

from collections.abc import Callable

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from omos.gateway.metrics_access import MetricsAccess
from omos.gateway.readiness import measure_database, readiness
from omos.store.database import Database
from omos.store.health import DatabaseHealth


def probe_app(
    database: Database,
    access: MetricsAccess,
    *,
    is_loaded: Callable[[], bool],
    is_stuck: Callable[[], bool],
) -> Starlette:
    health = DatabaseHealth(database)

    async def alive(request: Request) -> JSONResponse:
        if is_stuck():
            return JSONResponse({"status": "no task runs"}, 503)
        return JSONResponse({"status": "alive"})

    def ready(request: Request) -> JSONResponse:
        return readiness(health, is_loaded)

    def metrics(request: Request) -> Response:
        access.check(request)
        measure_database(health)
        return Response(generate_latest(), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    routes = {"/healthz": alive, "/readyz": ready, "/metrics": metrics}
    return Starlette(routes=[Route(path, endpoint) for path, endpoint in routes.items()])

"""A worker's probes and metrics, under the same paths as a gateway's."""

from collections.abc import Callable

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from omos.gateway.metrics_access import MetricsAccess
from omos.monitoring.chat_metrics import DATABASE_UP
from omos.store.database import Database


def probe_app(
    database: Database,
    access: MetricsAccess,
    *,
    is_loaded: Callable[[], bool],
    is_stuck: Callable[[], bool],
) -> FastAPI:
    app = FastAPI(openapi_url=None)

    @app.get("/healthz")
    async def alive() -> JSONResponse:
        if is_stuck():
            return JSONResponse({"status": "no task runs"}, 503)
        return JSONResponse({"status": "alive"})

    @app.get("/readyz")
    def ready() -> JSONResponse:
        if not database.answers():
            return JSONResponse({"status": "no database"}, 503)
        if not is_loaded():
            return JSONResponse({"status": "loading"}, 503)
        return JSONResponse({"status": "ready"})

    @app.get("/metrics")
    def metrics(request: Request) -> Response:
        access.check(request)
        DATABASE_UP.set(database.answers())
        return Response(generate_latest(), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return app

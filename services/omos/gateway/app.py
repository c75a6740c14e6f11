"""Assembles the routes."""

from functools import cache
from importlib.metadata import version

from fastapi import APIRouter, FastAPI
from starlette.routing import BaseRoute

from omos.chat.arrivals import examine
from omos.gateway import health
from omos.gateway.api import (
    appointments,
    attachments,
    conversation,
    devices,
    handoff,
    mail,
    regions,
)
from omos.gateway.backend import Backend
from omos.gateway.chat import home_screen, mail_stop, papers
from omos.gateway.chat import routes as chat_page
from omos.gateway.compression import Compression
from omos.gateway.errors import install_error_handlers
from omos.gateway.inbox import public_answer, public_material
from omos.gateway.inbox.app import create_inbox
from omos.gateway.inbox.upload_guard import UploadGuard
from omos.gateway.integreat.app_chat import APP_PREFIX, create_app_chat
from omos.gateway.integreat.cms_routes import cms_router
from omos.gateway.proxies import Proxies
from omos.gateway.punctuality import Punctuality
from omos.gateway.safeguards import Safeguards
from omos.store.health import DatabaseHealth

CHAT_PATH = chat_page.CHAT_PATH
INBOX_PATH = "/inbox/"
SETUP_PATH = "/inbox/setup/{token}"


def create_app(backend: Backend) -> FastAPI:
    # The first checks load their data at first use, which no newcomer should wait for.
    examine("Wo kann ich Deutsch lernen?", None)
    app = FastAPI(
        title="OMoS chat API",
        version=version("omos"),
        # These two pages would load their scripts from a third party.
        docs_url=None,
        redoc_url=None,
    )
    app.state.backend = backend
    app.state.database_health = DatabaseHealth(backend.database)
    app.add_middleware(Punctuality, backend.settings)
    app.add_middleware(UploadGuard, backend.database, INBOX_PATH)
    app.add_middleware(Compression)
    app.add_middleware(Safeguards)
    app.add_middleware(Proxies, backend.settings)
    install_error_handlers(app)
    app.routes.extend(_routes())
    app.include_router(cms_router())
    chat_page.STATIC.mount_on(app)
    app.mount(APP_PREFIX, create_app_chat(backend))
    app.mount(INBOX_PATH.rstrip("/"), create_inbox(backend))
    return app


@cache
def _routes() -> list[BaseRoute]:
    """They hold no state and are slow to prepare, so all apps of a process share them."""
    app = APIRouter(generate_unique_id_function=lambda route: route.name)
    app.include_router(health.router)
    app.include_router(chat_page.router)
    app.include_router(home_screen.router)
    app.include_router(mail_stop.router)
    app.include_router(papers.router)
    app.include_router(regions.router)
    app.include_router(conversation.router)
    app.include_router(attachments.router)
    app.include_router(handoff.router)
    app.include_router(devices.router)
    app.include_router(mail.router)
    app.include_router(appointments.router)
    app.include_router(public_answer.router)
    app.include_router(public_material.router)
    return app.routes

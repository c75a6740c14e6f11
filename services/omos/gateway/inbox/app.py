"""Assembles the inbox."""

from functools import cache

from fastapi import APIRouter, Depends, FastAPI
from starlette.routing import BaseRoute

from omos.gateway.backend import Backend
from omos.gateway.inbox import (
    accounts_page,
    agenda_page,
    answer_translations,
    answers_page,
    appointment_form,
    audit_page,
    bars_page,
    case_files,
    case_page,
    composer,
    data_page,
    erasure_page,
    go_live_page,
    guide_search,
    insights_page,
    material_page,
    need_page,
    own_need_page,
    papers_page,
    planning_forms,
    poster_page,
    queue_page,
    region_page,
    report_page,
    review_page,
    second_factor_page,
    sheet_page,
    sign_in_page,
)
from omos.gateway.inbox.error_pages import install_error_pages
from omos.gateway.inbox.form_cleaning import FormCleaning
from omos.gateway.inbox.forms import check_form
from omos.gateway.inbox.pages import STATIC
from omos.gateway.workshop.app import install_workshop_errors, workshop_routers


def create_inbox(backend: Backend) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.backend = backend
    install_error_pages(app)
    install_workshop_errors(app)
    app.add_middleware(FormCleaning)
    STATIC.mount_on(app)
    app.routes.extend(_routes())
    return app


@cache
def _routes() -> list[BaseRoute]:
    """They hold no state and are slow to prepare, so all apps of a process share them."""
    app = APIRouter(dependencies=[Depends(check_form)])
    app.include_router(sign_in_page.router)
    app.include_router(queue_page.router)
    app.include_router(case_page.router)
    app.include_router(case_files.router)
    app.include_router(planning_forms.router)
    app.include_router(agenda_page.router)
    app.include_router(composer.router)
    app.include_router(appointment_form.router)
    app.include_router(guide_search.router)
    app.include_router(insights_page.router)
    app.include_router(report_page.router)
    app.include_router(answers_page.router)
    app.include_router(answer_translations.router)
    app.include_router(material_page.router)
    app.include_router(sheet_page.router)
    app.include_router(need_page.router)
    app.include_router(own_need_page.router)
    app.include_router(bars_page.router)
    app.include_router(review_page.router)
    app.include_router(accounts_page.router)
    app.include_router(region_page.router)
    app.include_router(papers_page.router)
    app.include_router(data_page.router)
    app.include_router(erasure_page.router)
    app.include_router(go_live_page.router)
    app.include_router(poster_page.router)
    app.include_router(second_factor_page.router)
    app.include_router(audit_page.router)
    for router in workshop_routers():
        app.include_router(router)
    return app.routes

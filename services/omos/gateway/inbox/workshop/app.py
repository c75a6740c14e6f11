"""Adds the workshop to the inbox."""

from fastapi import FastAPI, Request, Response

from omos.gateway.inbox.pages import Pages
from omos.gateway.inbox.workshop import annotating, editing, joining, people, quiz, ranking
from omos.gateway.inbox.workshop.bench import NotAdmittedError


def install_workshop(app: FastAPI) -> None:
    app.exception_handler(NotAdmittedError)(_to_own_page)
    for module in (joining, annotating, quiz, ranking, editing, people):
        app.include_router(module.router)


def _to_own_page(request: Request, error: NotAdmittedError) -> Response:
    return Pages(request).redirect(error.address)

"""Adds the workshop to the inbox."""

from fastapi import APIRouter, FastAPI, Request, Response

from omos.gateway.inbox.pages import Pages
from omos.gateway.workshop import (
    annotation_page,
    consent_page,
    leaderboard_page,
    people_page,
    questions_page,
    quiz_page,
)
from omos.gateway.workshop.bench import NotAdmittedError


def install_workshop_errors(app: FastAPI) -> None:
    app.exception_handler(NotAdmittedError)(_to_own_page)


def workshop_routers() -> list[APIRouter]:
    pages = (
        consent_page,
        annotation_page,
        quiz_page,
        leaderboard_page,
        questions_page,
        people_page,
    )
    return [page.router for page in pages]


def _to_own_page(request: Request, error: NotAdmittedError) -> Response:
    return Pages(request).redirect(error.address)

"""Turns faults into pages that say what happened and lead on."""

from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from omos.domain import OmosError
from omos.gateway.errors import UnauthorizedError, status_of
from omos.gateway.inbox.access import ForbiddenError
from omos.gateway.inbox.forms import StaleFormError
from omos.gateway.inbox.pages import Pages, own_address
from omos.gateway.uploads import upload_bytes


def install_error_pages(app: FastAPI) -> None:
    app.exception_handler(OmosError)(_fault)
    app.exception_handler(RequestValidationError)(_invalid_request)
    app.exception_handler(HTTPException)(_http_fault)
    app.exception_handler(Exception)(_crash)


def _fault(request: Request, error: OmosError) -> Response:
    pages = Pages(request)
    if isinstance(error, UnauthorizedError) and request.method == "GET":
        return pages.redirect(f"/inbox/sign-in?{urlencode({'next': own_address(request)})}")
    if isinstance(error, ForbiddenError | StaleFormError):
        return _page(pages, 403, pages.explain(error))
    if status_of(error) == 500:
        raise error
    return pages.refuse("error.html", error, code=status_of(error))


def _invalid_request(request: Request, error: RequestValidationError) -> Response:
    if error.errors()[0]["loc"][0] == "path":
        return _http_fault(request, HTTPException(404))
    pages = Pages(request)
    return _page(pages, 422, pages.gettext("A value is missing or unusable; go back and check."))


def _http_fault(request: Request, error: HTTPException) -> Response:
    if isinstance(error.__cause__, OmosError):
        return _fault(request, error.__cause__)
    pages = Pages(request)
    if error.status_code in {404, 405}:
        sentence = pages.gettext("There is no page at this address; check the link.")
    elif error.status_code == 413 and (limit := upload_bytes(request.url.path)):
        sentence = pages.gettext("The file is larger than %d MB; go back and choose a smaller one.")
        sentence %= limit // 2**20
    else:
        sentence = pages.gettext("The form is too large or damaged; shorten it and send it again.")
    return _page(pages, error.status_code, sentence)


def _crash(request: Request, error: Exception) -> Response:
    pages = Pages(request)
    return _page(pages, 500, pages.gettext("Something went wrong in OMoS; try again."))


def _page(pages: Pages, status: int, sentence: str) -> Response:
    return pages.render("error.html", status, code=status, problem=sentence)

"""Turns faults into HTTP statuses and one sentence. No reply repeats what was sent."""

import re

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from omos.answering.emergency_numbers import emergency_numbers
from omos.answering.notices import busy_notice, outage_notice
from omos.chat.arrivals import OverloadedError
from omos.chat.consent import ConsentRequiredError
from omos.chat.uploads import AttachmentsOffError, refusal_notice
from omos.domain import EmergencyNumber, InputError, OmosError, RegionRules, TooLongError
from omos.language.languages import GERMAN
from omos.letters.admission import Refusal
from omos.store.database import ConflictError, DatabaseUnavailableError, NotFoundError
from omos.store.rate_limits import RateLimitedError

_RETRY_AFTER_SECONDS = 10


class UnauthorizedError(OmosError):
    code = "unauthorized"


class TokenGoneError(UnauthorizedError):
    """The token arrived, and will never open anything again."""


class TooSlowError(OmosError):
    """The request may yet take effect."""

    code = "too_slow"


_STATUSES: dict[type[OmosError], int] = {
    UnauthorizedError: 401,
    ConsentRequiredError: 403,
    AttachmentsOffError: 403,
    NotFoundError: 404,
    ConflictError: 409,
    InputError: 422,
    RateLimitedError: 429,
    OverloadedError: 503,
    DatabaseUnavailableError: 503,
    TooSlowError: 503,
}
_HTTP_CODES = {
    401: UnauthorizedError.code,
    403: "forbidden",
    404: NotFoundError.code,
    405: "method_not_allowed",
    408: TooSlowError.code,
    413: "too_large",
}


class Problem(BaseModel):
    code: str = Field(description="Stable, for programs.")
    message: str = Field(description="The cause and the remedy, in English.")
    gone: bool = Field(False, description="With 401: the token is void for good; forget it.")
    notice: str | None = Field(None, description="With 429, 503 and a refused file: to be shown.")
    emergency_numbers: tuple[EmergencyNumber, ...] = Field(
        (), description="With 403, 429, 5xx and a message that is too long."
    )


def status_of(error: OmosError) -> int:
    if error.code == Refusal.TOO_LARGE:
        return 413
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)


def needs_numbers(status: int, error: Exception | None) -> bool:
    """Whether the refusal may have turned an emergency away."""
    return (
        status in {413, 429}
        or status >= 500
        or isinstance(error, TooLongError | ConsentRequiredError)
    )


def remember_asker(request: Request, language: str | None, rules: RegionRules) -> None:
    """Should the request be refused, the numbers are then the region's and in this language."""
    request.state.asker = (language, rules)


def problem_response(
    request: Request,
    status: int,
    code: str,
    message: str,
    headers: dict[str, str] | None = None,
    *,
    error: OmosError | None = None,
) -> JSONResponse:
    problem = Problem(code=code, message=message, gone=isinstance(error, TokenGoneError))
    language, rules = getattr(request.state, "asker", (None, RegionRules()))
    language = language or _browser_language(request)
    problem.notice = refusal_notice(error, language)
    if needs_numbers(status, error):
        problem.emergency_numbers = emergency_numbers(language, rules)
        if isinstance(error, RateLimitedError | OverloadedError):
            problem.notice = busy_notice(language)
        elif status == 503:
            problem.notice = outage_notice(language)
    return JSONResponse(problem.model_dump(mode="json"), status, headers)


def install_error_handlers(app: FastAPI) -> None:
    app.exception_handler(OmosError)(_fault)
    app.exception_handler(RequestValidationError)(_invalid_request)
    app.exception_handler(HTTPException)(_http_fault)


async def _fault(request: Request, error: OmosError) -> JSONResponse:
    status = status_of(error)
    if status == 500:
        raise error
    headers = {}
    if isinstance(error, RateLimitedError):
        headers["Retry-After"] = str(error.retry_after_seconds)
    elif status == 503:
        headers["Retry-After"] = str(_RETRY_AFTER_SECONDS)
    elif status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return problem_response(request, status, error.code, str(error), headers, error=error)


async def _invalid_request(request: Request, error: RequestValidationError) -> JSONResponse:
    first = error.errors()[0]
    if first["type"] == "json_invalid" or tuple(first["loc"]) == ("body",):
        message = "The body is not a JSON object; send one, as Content-Type: application/json."
    else:
        message = f"Correct {'.'.join(map(str, first['loc'][1:]))}: {first['msg']}."
    return problem_response(request, 422, InputError.code, message)


async def _http_fault(request: Request, error: HTTPException) -> JSONResponse:
    if isinstance(error.__cause__, UnicodeError):
        message = "The request is not valid UTF-8 text; send it as UTF-8."
        return problem_response(request, 422, InputError.code, message)
    code = _HTTP_CODES.get(error.status_code, InputError.code)
    headers = dict(error.headers or {})
    return problem_response(request, error.status_code, code, error.detail, headers)


def _browser_language(request: Request) -> str:
    first = re.match(r"[A-Za-z]{2,3}\b", request.headers.get("Accept-Language", ""))
    return first[0] if first else GERMAN

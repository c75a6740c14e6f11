"""The one address at which the Integreat app reads and writes its chat.

The same text counts once while it waits for its reply, since the app sends no id for a retry. A
stated emergency is taken even with a file, or for a region with no guide. If that region has no
staff or settings either, its case is filed under `unknown`.
"""

from dataclasses import asdict, replace
from typing import Annotated

from fastapi import APIRouter, FastAPI, File, Form, Path, Request, Response, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.background import BackgroundTask
from starlette.exceptions import HTTPException

from omos.answering.emergency_numbers import emergency_numbers
from omos.chat.arrivals import Arrival, examine
from omos.chat.devices import conversation_for
from omos.chat.first_check import stated_emergency
from omos.chat.uploads import FILE_SECONDS, AttachmentsOffError
from omos.domain import (
    MAX_MESSAGE_CHARACTERS,
    InputError,
    OmosError,
    RegionRules,
    checked_message,
    cleaned,
)
from omos.gateway.api.shapes import LanguageCode
from omos.gateway.attachments import file_response
from omos.gateway.backend import Backend, ClientAddress, TheBackend
from omos.gateway.errors import needs_numbers, status_of
from omos.gateway.integreat import app_files
from omos.gateway.integreat.app_sender import Sender
from omos.gateway.integreat.device_ids import device_token
from omos.gateway.integreat.history import AppMessage, app_messages
from omos.gateway.proxies import public_address
from omos.gateway.punctuality import more_time
from omos.gateway.safeguards import MAX_BODY_BYTES, too_large
from omos.jobs import job_queue
from omos.language.languages import GERMAN
from omos.regions.region_settings import get_region_settings
from omos.store.attachments import Attachment
from omos.store.conversations import (
    read_messages,
)
from omos.store.database import NotFoundError
from omos.store.rate_limits import RateLimitedError

APP_PREFIX = "/api/v3"

_CHAT = "/{region}/{language}/chat/{device_id}"
_LONGEST_EMERGENCY = 5 * MAX_MESSAGE_CHARACTERS
# No cookie is involved, so any origin that knows the device id may read the reply.
_CORS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Methods": "GET, POST, OPTIONS",
    "Access-Control-Allow-Headers": "*",
}

_router = APIRouter()


class _Chat(BaseModel):
    chatbot_typing: bool
    ticket_url: str
    evaluation_consent: bool = False
    messages: list[AppMessage]


def create_app_chat(backend: Backend) -> FastAPI:
    """An app of its own, so that every fault gets the CMS's shape and the CORS headers."""
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.backend = backend
    app.include_router(_router)
    for fault in (OmosError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(fault, _refusal)
    return app


@_router.get(f"{_CHAT}/")
@_router.get(_CHAT)
def read_chat(region: str, device_id: str, request: Request, backend: TheBackend) -> Response:
    """Writes nothing and counts against no limit: every visitor's app polls it."""
    token = device_token(region, device_id)
    with backend.database.reading() as db:
        conversation = conversation_for(db, token)
    if conversation is None:
        raise NotFoundError("There is no chat yet; the first message starts one.")
    return _chat_response(request, backend, conversation.id, token)


@_router.get("/files/{attachment_id}/{key}")
def download_file(
    attachment_id: Annotated[int, Path(ge=1, lt=2**63)], key: str, backend: TheBackend
) -> Response:
    with backend.database.reading() as db:
        conversation_id = app_files.conversation_opened_by(db, attachment_id, key)
        return file_response(db, conversation_id, attachment_id)


@_router.post(f"{_CHAT}/")
@_router.post(_CHAT)
def post_message(
    *,
    region: str,
    language: LanguageCode,
    device_id: str,
    request: Request,
    backend: TheBackend,
    address: ClientAddress,
    message: Annotated[str, Form()] = "",
    attachment: Annotated[list[UploadFile] | None, File()] = None,
) -> Response:
    token = device_token(region, device_id)
    files = [app_files.Received(f.file.read(), f.filename) for f in attachment or () if f.filename]
    if region in backend.guides:
        with backend.database.reading() as db:
            # Should the message be refused, the numbers are then the region's.
            request.state.rules = get_region_settings(db, region).rules
    if len(message) > MAX_BODY_BYTES:
        raise too_large()
    sender = Sender(backend, region, token, address)
    arrival = _examine(message, language, has_files=bool(files))
    if files and not arrival.emergency:
        with more_time(request, FILE_SECONDS):
            return _chat_response(request, backend, sender.send(arrival, files), token)
    conversation_id = sender.send(arrival)
    response = _chat_response(request, backend, conversation_id, token)
    if files:
        response.background = BackgroundTask(sender.send_after, conversation_id, language, files)
    return response


@_router.options(f"{_CHAT}/")
@_router.options(_CHAT)
async def allow_other_origins() -> Response:
    return Response(status_code=204, headers=_CORS)


def _examine(text: str, language: str, *, has_files: bool) -> Arrival:
    """The app has no length limit and shows no refusal's text, so an emergency may be too long."""
    if MAX_MESSAGE_CHARACTERS < len(cleaned(text)) <= _LONGEST_EMERGENCY:
        beginning = examine(cleaned(text)[:MAX_MESSAGE_CHARACTERS], language)
        if emergency := stated_emergency(text, beginning.language):
            whole = checked_message(text, _LONGEST_EMERGENCY)
            return replace(beginning, text=whole, language=emergency.language, emergency=emergency)
    return examine(text, language, has_files=has_files)


def _chat_response(
    request: Request, backend: Backend, conversation_id: int, token: str
) -> Response:
    def link_to(file: Attachment) -> str:
        key = app_files.file_key(token, file)
        return public_address(request, f"{APP_PREFIX}/files/{file.id}/{key}")

    with backend.database.reading() as db:
        # In this order, a reply that lands in between is not left for the slow poll to find.
        is_typing = job_queue.is_answering(db, conversation_id)
        messages = read_messages(db, conversation_id)
    chat = _Chat(
        chatbot_typing=is_typing,
        ticket_url=public_address(request, "/inbox/"),
        messages=app_messages(messages, link_to),
    )
    return JSONResponse(chat.model_dump(), headers=_CORS)


async def _refusal(request: Request, error: Exception) -> Response:
    headers = dict(_CORS)
    if isinstance(error, RateLimitedError):
        headers["Retry-After"] = str(error.retry_after_seconds)
    if isinstance(error, HTTPException):
        status, text = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        status, text = 400, "Give a language code in the path, and the text as the field message."
    elif isinstance(error, OmosError):
        status, text = (
            400 if isinstance(error, InputError | AttachmentsOffError) else status_of(error),
            str(error),
        )
    else:
        status, text = 500, "Something went wrong in OMoS; try again."
    body: dict[str, object] = {"error": text}
    if needs_numbers(status, error):
        language = request.path_params.get("language", GERMAN)
        rules = getattr(request.state, "rules", RegionRules())
        body["emergency_numbers"] = list(map(asdict, emergency_numbers(language, rules)))
    return JSONResponse(body, status, headers)

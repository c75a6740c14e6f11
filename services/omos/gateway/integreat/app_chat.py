"""The one address at which the Integreat app reads and writes its chat.

The same text counts once while it waits for its reply, since the app sends no id for a retry. A
stated emergency is taken even with a file, or for a region with no guide. If that region has no
staff or settings either, its case is filed under `unknown`.
"""

from dataclasses import asdict, replace
from typing import Annotated

from fastapi import APIRouter, FastAPI, File, Form, Request, Response, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError
from starlette.exceptions import HTTPException

from omos.answering.emergency_numbers import emergency_numbers
from omos.chat.arrivals import Arrival, accept_message, examine
from omos.chat.consent import Consent
from omos.chat.devices import add_device, conversation_for
from omos.chat.first_check import stated_emergency
from omos.domain import (
    MAX_MESSAGE_CHARACTERS,
    InputError,
    OmosError,
    RegionRules,
    checked_message,
    cleaned,
)
from omos.gateway.api.regions import served_guide
from omos.gateway.api.shapes import LanguageCode
from omos.gateway.backend import Backend, ClientAddress, TheBackend
from omos.gateway.errors import needs_numbers, status_of
from omos.gateway.integreat.device_ids import device_token
from omos.gateway.integreat.history import AppMessage, app_messages
from omos.gateway.proxies import public_address
from omos.jobs import job_queue
from omos.language.languages import GERMAN
from omos.regions.region_settings import UNKNOWN_REGION, get_region_settings, is_known_region
from omos.store.conversations import (
    Author,
    create_conversation,
    lock_conversation,
    read_messages,
)
from omos.store.database import NotFoundError
from omos.store.rate_limits import RateLimitedError
from omos.triage.phrases import danger_in, is_cry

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
    return _chat_response(request, backend, conversation.id)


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
    attachment: Annotated[UploadFile | None, File()] = None,
) -> Response:
    token = device_token(region, device_id)
    if attachment and not (danger_in(message[:_LONGEST_EMERGENCY]) or is_cry(message)):
        raise InputError("This chat takes no files; send the message without the attachment.")
    if region in backend.guides:
        with backend.database.reading() as db:
            # Should the message be refused, the numbers are then the region's.
            request.state.rules = get_region_settings(db, region).rules
    arrival = _examine(message, language)
    try:
        conversation_id = _accept(backend, region, token, arrival, address)
    except IntegrityError:  # Two first messages at once; by now the other has started the chat.
        conversation_id = _accept(backend, region, token, arrival, address)
    return _chat_response(request, backend, conversation_id)


@_router.options(f"{_CHAT}/")
@_router.options(_CHAT)
async def allow_other_origins() -> Response:
    return Response(status_code=204, headers=_CORS)


def _examine(text: str, language: str) -> Arrival:
    """The app has no length limit and shows no refusal's text, so an emergency may be too long."""
    if MAX_MESSAGE_CHARACTERS < len(cleaned(text)) <= _LONGEST_EMERGENCY:
        beginning = examine(cleaned(text)[:MAX_MESSAGE_CHARACTERS], language)
        if emergency := stated_emergency(text, beginning.language):
            whole = checked_message(text, _LONGEST_EMERGENCY)
            return replace(beginning, text=whole, language=emergency.language, emergency=emergency)
    return examine(text, language)


def _accept(backend: Backend, region: str, token: str, arrival: Arrival, address: str) -> int:
    with backend.database.writing() as db:
        conversation = conversation_for(db, token)
        if conversation is None:
            if not arrival.emergency:
                served_guide(backend, region)
            elif region not in backend.guides and not is_known_region(db, region):
                # A name from the address must not become a label of the metrics.
                region = UNKNOWN_REGION
            # Counted apart from messages, so that a busy address can still report an emergency.
            backend.limits.per_address.spend(db, f"new chats:{address}")
            conversation = create_conversation(db, region, arrival.ui_language)
            add_device(db, conversation.id, token)
        if not _is_resent(db, conversation.id, arrival):
            accept_message(
                db, conversation.id, arrival, backend.limits, address, consent=Consent.ELSEWHERE
            )
    return conversation.id


def _is_resent(db: Connection, conversation_id: int, arrival: Arrival) -> bool:
    """The app's retry has no key. Once there is a reply, the same words are a new message."""
    lock_conversation(db, conversation_id)
    if job_queue.first_question(db, conversation_id) is None:
        return False
    last = read_messages(db, conversation_id)[-1]
    return last.author is Author.NEWCOMER and last.text == arrival.text


def _chat_response(request: Request, backend: Backend, conversation_id: int) -> Response:
    with backend.database.reading() as db:
        # In this order, a reply that lands in between is not left for the slow poll to find.
        is_typing = job_queue.first_question(db, conversation_id) is not None
        messages = read_messages(db, conversation_id)
    chat = _Chat(
        chatbot_typing=is_typing,
        ticket_url=public_address(request, "/inbox/"),
        messages=app_messages(messages),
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
        status, text = 400 if isinstance(error, InputError) else status_of(error), str(error)
    else:
        status, text = 500, "Something went wrong in OMoS; try again."
    body: dict[str, object] = {"error": text}
    if needs_numbers(status, error):
        language = request.path_params.get("language", GERMAN)
        rules = getattr(request.state, "rules", RegionRules())
        body["emergency_numbers"] = list(map(asdict, emergency_numbers(language, rules)))
    return JSONResponse(body, status, headers)

"""The routes of integreat-chat that the CMS calls, in its shapes and with its statuses."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Depends, Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ValidationError

from omos.chat.one_off_questions import OneOff
from omos.domain import InputError, OmosError, checked_message
from omos.gateway.api.shapes import LanguageCode
from omos.gateway.backend import Backend, TheBackend
from omos.gateway.integreat.cms_access import check_caller
from omos.gateway.integreat.cms_answers import Asking, extract_answer, search_documents
from omos.language import languages
from omos.language.detection import message_language

Shape = TypeVar("Shape", bound=BaseModel)

# Threads of their own, so that callers who wait for workers cannot stall the chat and the inbox.
_WAITING_THREADS = 16


class _Detecting(BaseModel):
    message: str


class _Translating(_Detecting):
    source_language: LanguageCode
    target_language: LanguageCode
    force_source_language: bool = False


class _LanguageCodeError(InputError):
    pass


def cms_router() -> APIRouter:
    router = APIRouter(dependencies=[Depends(check_caller)], include_in_schema=False)
    threads = CapacityLimiter(_WAITING_THREADS)

    async def ask(
        work: Callable[[Asking, Backend, OneOff], dict[str, Any]],
        request: Request,
        backend: Backend,
    ) -> JSONResponse:
        deadline = time.monotonic() + backend.settings.cms_routes_wait_seconds
        try:
            asking = _parsed(Asking, await request.body())
            workers = OneOff(backend.database, deadline)
            result = await to_thread.run_sync(work, asking, backend, workers, limiter=threads)
        except OmosError as error:
            result = {"status": "error", "message": str(error)}
        return JSONResponse(result)

    @router.post("/chatanswers/extract_answer/")
    @router.post("/chatanswers/chat/")
    async def answer(request: Request, backend: TheBackend) -> JSONResponse:
        return await ask(extract_answer, request, backend)

    @router.post("/search/documents/")
    @router.post("/chatanswers/search_documents/")
    async def search(request: Request, backend: TheBackend) -> JSONResponse:
        return await ask(search_documents, request, backend)

    @router.post("/translate/message/")
    @router.post("/chatanswers/translate_message/")
    async def translate(request: Request, backend: TheBackend) -> JSONResponse:
        return await to_thread.run_sync(_translate, await request.body(), backend, limiter=threads)

    @router.post("/translate/detect/")
    async def detect(request: Request) -> JSONResponse:
        return await to_thread.run_sync(_detect, await request.body())

    return router


def _translate(body: bytes, backend: Backend) -> JSONResponse:
    try:
        asked = _parsed(_Translating, body)
        text = checked_message(asked.message)
    except InputError as error:
        status = 422 if isinstance(error, _LanguageCodeError) else 200
        return JSONResponse({"status": "error", "reason": str(error)}, status)
    source, target = asked.source_language, asked.target_language
    if not asked.force_source_language:
        source = message_language(text, source)
    is_foreign = languages.base(source) != languages.base(target)
    translation = backend.translator.translate_message(text, source, target) if is_foreign else text
    # The CMS reads this field alone, so after a failure it holds the untranslated text.
    result = {"translation": translation or text, "target_language": target}
    if translation is None:
        reason = f"No translator gave a result for {source} to {target}; check OMOS_TRANSLATORS."
        return JSONResponse({"status": "error", "reason": reason} | result, 503)
    return JSONResponse({"status": "success"} | result)


def _detect(body: bytes) -> JSONResponse:
    try:
        text = checked_message(_parsed(_Detecting, body).message)
    except InputError as error:
        return JSONResponse({"status": "error", "reason": str(error)})
    return JSONResponse({"status": "success", "detected_language": message_language(text, None)})


def _parsed(shape: type[Shape], body: bytes) -> Shape:
    try:
        return shape.model_validate_json(body)
    except ValidationError as error:
        first = error.errors()[0]
    place = ".".join(map(str, first["loc"])) or "the body"
    fault = _LanguageCodeError if first["type"] == "string_pattern_mismatch" else InputError
    raise fault(f"Correct {place}: {first['msg'].removeprefix('Value error, ')}.")

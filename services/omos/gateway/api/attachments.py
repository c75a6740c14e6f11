"""Uploading files, one a request, and fetching those that have been sent."""

import asyncio
from tempfile import TemporaryFile
from typing import IO, Annotated, Any
from urllib.parse import unquote

from fastapi import Header, HTTPException, Path, Query, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from omos.chat.consent import Consent
from omos.chat.uploads import (
    FILE_SECONDS,
    admit_upload,
    drop_upload,
    keep_upload,
    prepare_file,
    uploaded,
)
from omos.deadlines import own_deadline
from omos.gateway.api.access import ThisDevice, api_router
from omos.gateway.api.shapes import CLIENT_ID, AttachmentView
from omos.gateway.attachments import file_response, picture_response
from omos.gateway.backend import ClientAddress, TheBackend
from omos.letters.admission import MAX_BYTES, MediaType, Refusal, RefusedFileError
from omos.store.attachments import JPEG, Attachment

UploadId = Annotated[str, Path(pattern=CLIENT_ID, description="Your own, random id for the file.")]

# However weak, a connection that lives sends something in this time.
_SILENT_SECONDS = 120
_STORING_SECONDS = 5
_BYTES = {"schema": {"type": "string", "format": "binary"}}

router = api_router("attachments")


def _content(*media_types: str) -> dict[str, Any]:
    return {"content": dict.fromkeys(media_types, _BYTES)}


@router.put(
    "/conversation/uploads/{upload_id}",
    status_code=201,
    openapi_extra={"requestBody": {"required": True, **_content(*MediaType)}},
)
async def upload_file(
    *,
    upload_id: UploadId,
    request: Request,
    device: ThisDevice,
    backend: TheBackend,
    address: ClientAddress,
    name: Annotated[str, Header(alias="OMoS-File-Name", description="Percent-encoded.")] = "",
    accepts_privacy_notice: Annotated[bool, Query(description="As with a message.")] = False,
) -> AttachmentView:
    """Keep the body as a file, until a message names it. Sent again, it is stored once."""
    conversation, database = device.conversation, backend.database

    def admit() -> Attachment | None:
        consent = Consent.GIVEN if accepts_privacy_notice else Consent.UNSTATED
        with database.writing() as db:
            if (kept := uploaded(db, conversation.id, upload_id)) is None:
                admit_upload(db, conversation, backend.limits, address, consent)
        return kept

    def keep(received: IO[bytes]) -> Attachment:
        with own_deadline(FILE_SECONDS - _STORING_SECONDS):
            file = prepare_file(received.read(), unquote(name))
        with own_deadline(_STORING_SECONDS), database.writing() as db:
            return keep_upload(db, conversation.id, upload_id, file)

    _check_size(int(request.headers.get("Content-Length", 0)))
    if (kept := await run_in_threadpool(admit)) is None:
        # Without a name on the disk, and gone with the request. Slow senders cost no memory.
        with TemporaryFile() as received:
            await _receive(request, received)
            kept = await run_in_threadpool(keep, received)
    return AttachmentView.model_validate(kept)


@router.delete("/conversation/uploads/{upload_id}", status_code=204)
def remove_upload(upload_id: UploadId, device: ThisDevice, backend: TheBackend) -> None:
    """Delete a file that has not been sent."""
    with backend.database.writing() as db:
        drop_upload(db, device.conversation.id, upload_id)
    backend.database.erase_deleted()


@router.get(
    "/conversation/attachments/{attachment_id}",
    response_class=Response,
    responses={200: _content(JPEG, MediaType.PDF)},
)
def download_file(attachment_id: int, device: ThisDevice, backend: TheBackend) -> Response:
    with backend.database.reading() as db:
        return file_response(db, device.conversation.id, attachment_id)


@router.get(
    "/conversation/attachments/{attachment_id}/pages/{page}",
    response_class=Response,
    responses={200: _content(JPEG)},
)
def show_page(
    attachment_id: int, page: int, device: ThisDevice, backend: TheBackend, small: bool = False
) -> Response:
    """A picture of the page, counted from 1."""
    with backend.database.reading() as db:
        return picture_response(db, device.conversation.id, attachment_id, page, small=small)


async def _receive(request: Request, file: IO[bytes]) -> None:
    chunks = request.stream()
    try:
        while chunk := await asyncio.wait_for(anext(chunks), _SILENT_SECONDS):
            _check_size(file.tell() + len(chunk))
            await run_in_threadpool(file.write, chunk)
    except (ClientDisconnect, TimeoutError):
        raise HTTPException(408, "The file did not arrive whole; send it again.") from None
    file.seek(0)


def _check_size(size_bytes: int) -> None:
    if size_bytes > MAX_BYTES:
        raise RefusedFileError(Refusal.TOO_LARGE)

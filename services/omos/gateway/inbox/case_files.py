"""A case's files: those in the conversation, and those that wait in a counselor's draft."""

from dataclasses import dataclass, field
from hashlib import sha256
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Request, Response
from starlette.datastructures import UploadFile

from omos.chat.uploads import drop_upload, keep_upload, prepare_file, refusal_notice, unsent_uploads
from omos.domain import InputError, OmosError
from omos.gateway.attachments import file_response, picture_response
from omos.gateway.inbox.access import RowId
from omos.gateway.inbox.case_screen import CaseScreen, TheCase
from omos.gateway.inbox.forms import Text
from omos.letters.admission import MAX_PAGES
from omos.staff.audit import record_opening
from omos.store.attachments import JPEG, page_part, read_part
from omos.store.database import NotFoundError

PageNumber = Annotated[int, Path(ge=1, le=MAX_PAGES)]

router = APIRouter(prefix="/cases/{case_id}")


@dataclass(frozen=True, slots=True)
class ChosenFile:
    # The same when a window sends the file again, which then stores nothing twice.
    upload_id: str
    name: str | None = field(repr=False)
    data: bytes = field(repr=False)


async def _chosen_file(request: Request) -> ChosenFile:
    form = await request.form()
    file = form.get("file")
    if not isinstance(file, UploadFile):
        raise InputError("A value is missing or unusable; go back and check.")
    data = await file.read()
    await file.close()
    identity = sha256(ascii(form.get("form_id")).encode() + data)
    return ChosenFile(identity.hexdigest(), file.filename, data)


@router.get("/attachments/{attachment_id}")
def download_file(screen: TheCase, attachment_id: RowId) -> Response:
    _audit(screen)
    with screen.backend.database.reading() as db:
        return file_response(db, screen.case.conversation_id, attachment_id)


@router.get("/attachments/{attachment_id}/pages/{page}")
def page_picture(
    screen: TheCase, attachment_id: RowId, page: PageNumber, small: bool = False
) -> Response:
    _audit(screen)
    with screen.backend.database.reading() as db:
        return picture_response(db, screen.case.conversation_id, attachment_id, page, small=small)


@router.post("/uploads")
def add_to_draft(screen: TheCase, chosen: Annotated[ChosenFile, Depends(_chosen_file)]) -> Response:
    conversation_id, account_id = screen.case.conversation_id, screen.account.id
    try:
        file = prepare_file(chosen.data, chosen.name)
        with screen.backend.database.writing() as db:
            keep_upload(db, conversation_id, chosen.upload_id, file, account_id=account_id)
    except OmosError as error:
        if (notice := refusal_notice(error, screen.pages.language)) is None:
            raise
        return screen.refuse(InputError(notice), tab="reply")
    return screen.pages.redirect(f"{screen.address}?tab=reply")


@router.post("/uploads/remove")
def remove_from_draft(screen: TheCase, upload: Text = "") -> Response:
    with screen.backend.database.writing() as db:
        drop_upload(db, screen.case.conversation_id, upload, account_id=screen.account.id)
    screen.backend.database.erase_deleted()
    return screen.pages.redirect(f"{screen.address}?tab=reply")


@router.get("/uploads/{attachment_id}")
def draft_picture(screen: TheCase, attachment_id: RowId, small: bool = False) -> Response:
    """Its first page, so that a counselor sees in time that a file is someone else's."""
    with screen.backend.database.reading() as db:
        for file in unsent_uploads(db, screen.case.conversation_id, account_id=screen.account.id):
            if file.id == attachment_id:
                return Response(read_part(db, file, page_part(1, small=small)), media_type=JPEG)
    raise NotFoundError("There is no such file; it may have been deleted.")


def _audit(screen: CaseScreen) -> None:
    """A file's address can be opened without its case's page."""
    case = screen.case
    record_opening(screen.backend.database, screen.account.id, case.id, case.region)

"""Drafts, replies and notes."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from sqlalchemy import Connection

from omos import languages
from omos.counselor_handoff import desk
from omos.counselor_handoff.drafts import drop_draft, save_draft
from omos.counselor_handoff.notes import add_note
from omos.domain import MAX_MESSAGE_CHARACTERS, InputError
from omos.gateway.api.shapes import LanguageCode
from omos.gateway.inbox.case_screen import TheCase
from omos.gateway.inbox.forms import Text
from omos.gateway.inbox.previews import Preview, there_and_back
from omos.languages import GERMAN
from omos.store.conversations import Author, Draft
from omos.store.tokens import token_hash
from omos.translator.detection import reply_language

APPOINTMENT_FIELDS = ("day", "time", "minutes", "place", "bring", "language")
_DRAFT_FIELDS = ("text", "note", *APPOINTMENT_FIELDS)

Language = Annotated[LanguageCode, Form()]

router = APIRouter(prefix="/cases/{case_id}")


async def _draft_fields(request: Request) -> dict[str, str]:
    form = await request.form()
    return {name: str(form[name]) for name in _DRAFT_FIELDS if name in form}


def keep_typed(screen: TheCase, fields: Annotated[dict[str, str], Depends(_draft_fields)]) -> None:
    """Runs before each route that takes writing, so that a refusal loses none of it."""
    with screen.backend.database.writing() as db:
        save_draft(db, screen.case.id, screen.account, fields)


KEEP_TYPED = [Depends(keep_typed)]


@router.post("/draft", status_code=204, dependencies=KEEP_TYPED)
def keep_draft() -> None:
    """Called while the counselor types."""


@router.post("/reply", dependencies=KEEP_TYPED)
def write_reply(
    screen: TheCase, language: Language = GERMAN, text: Text = "", form_id: Text = ""
) -> Response:
    """A reply that needs no translation is sent; any other is previewed."""
    if languages.base(language) == GERMAN:
        return send_reply(screen, language, text, "", form_id)
    try:
        german = _written(text)
    except InputError as error:
        return screen.refuse(error)
    translation, back = there_and_back(screen.backend.translator, german, language)
    fields = {"text": german, "language": language, "translation": translation or ""}
    preview = Preview(
        language=language,
        german=german,
        translation=translation,
        back_translation=back,
        fields=fields,
    )
    return screen.show(preview=preview)


@router.post("/reply/send", dependencies=KEEP_TYPED)
def send_reply(
    screen: TheCase,
    language: Language = GERMAN,
    text: Text = "",
    translation: Text = "",
    form_id: Text = "",
) -> Response:
    """Without a translation the text goes as it was written, in whatever language that is."""
    written_in = reply_language(text[:MAX_MESSAGE_CHARACTERS], GERMAN)

    def send(db: Connection) -> None:
        written = _written(text)
        draft = Draft(
            author=Author.COUNSELOR,
            text=tidy(translation) or written,
            language=language if translation else written_in,
            german=written,
            client_id=client_id(form_id, written, translation),
        )
        desk.send_reply(db, screen.case.id, screen.account, draft)
        drop_draft(db, screen.case, screen.account, ["text", "language"])

    return screen.act(send)


@router.post("/notes", dependencies=KEEP_TYPED)
def write_note(screen: TheCase, note: Text = "") -> Response:
    def add(db: Connection) -> None:
        add_note(db, screen.case.id, screen.account, _written(note))
        drop_draft(db, screen.case, screen.account, ["note"])

    return screen.act(add, tab="note")


def client_id(form_id: str, *content: object) -> str:
    """The same form sent again stores nothing twice, but with changed words it is a new message."""
    return token_hash(repr((form_id, *content)))


def tidy(text: str) -> str:
    """Browsers send each line break as two characters."""
    return text.replace("\r\n", "\n").strip()


def _written(text: str) -> str:
    if not 0 < len(written := tidy(text)) <= MAX_MESSAGE_CHARACTERS:
        raise InputError("Write between 1 and 4,000 characters.")
    return written

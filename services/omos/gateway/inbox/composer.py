"""Drafts, replies and notes."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from sqlalchemy import Connection

from omos.chat.uploads import AttachmentsOffError, check_switch, refusal_notice
from omos.counselor_handoff import desk
from omos.counselor_handoff.cases import Case
from omos.counselor_handoff.drafts import (
    FIELDS,
    LANGUAGE_FIELD,
    Typed,
    drop_draft,
    read_draft,
    save_draft,
)
from omos.counselor_handoff.enclosed_files import UploadGoneError, enclosed_files
from omos.counselor_handoff.notes import add_note
from omos.domain import MAX_MESSAGE_CHARACTERS, InputError
from omos.gateway.api.shapes import LanguageCode
from omos.gateway.inbox.case_screen import CaseScreen, TheCase, default_language
from omos.gateway.inbox.forms import Text
from omos.gateway.inbox.previews import Preview, with_approved
from omos.gateway.inbox.submissions import TheSubmission
from omos.language import languages
from omos.language.detection import reply_language
from omos.language.languages import GERMAN
from omos.letters.admission import RefusedFileError
from omos.reviewed_answers.reviewed_answers import answers_in_use
from omos.store.attachments import Attachment
from omos.store.conversations import Author, UnsavedMessage
from omos.store.database import ConflictError
from omos.store.tokens import text_digest

Language = Annotated[LanguageCode, Form()]

router = APIRouter(prefix="/cases/{case_id}")


async def _typed(request: Request) -> Typed:
    form = await request.form()
    mode = next((mode for mode, names in FIELDS.items() if names[0] in form), None)
    if mode is None:
        raise InputError("A value is missing or unusable; go back and check.")
    fields = {name: str(form[name]) for name in (*FIELDS[mode], LANGUAGE_FIELD) if name in form}
    # Only a choice is kept. The default goes on following the newcomer.
    if LANGUAGE_FIELD in fields and fields[LANGUAGE_FIELD] == form.get("spoken"):
        fields[LANGUAGE_FIELD] = ""
    return Typed(mode, fields, text_digest(str(form.get("form_id", ""))))


def _kept(
    screen: TheCase, submission: TheSubmission, typed: Annotated[Typed, Depends(_typed)]
) -> Typed:
    with screen.backend.database.writing() as db:
        save_draft(db, screen.case.id, screen.account, typed, submission.version)
    return typed


# Saved before the route runs, so that a refusal loses none of it.
Kept = Annotated[Typed, Depends(_kept)]


@dataclass(frozen=True, slots=True)
class LanguageChoice:
    language: Language = GERMAN
    # The newcomer's language, as the page showed it.
    spoken: Text = ""

    def check(self, case: Case) -> None:
        if self.spoken and default_language(case) not in {self.spoken, self.language}:
            raise ConflictError(
                "The person has changed their language. Nothing is sent yet; check and send again."
            )


TheLanguage = Annotated[LanguageChoice, Depends()]


@dataclass(frozen=True, slots=True)
class ReplyForm:
    text: Text = ""
    upload: Annotated[Sequence[str], Form()] = ()

    def written(self) -> str:
        """Files need no words."""
        return "" if self.upload and not self.text.strip() else _written(self.text)

    def files(self, db: Connection, screen: CaseScreen) -> Sequence[Attachment]:
        if not self.upload:
            return ()
        try:
            check_switch(db, screen.case.region)
            return enclosed_files(db, screen.case.conversation_id, self.upload, screen.account.id)
        except UploadGoneError as error:
            raise ConflictError(
                "A file has expired or was sent already. Nothing is sent yet; check the files."
            ) from error
        except (AttachmentsOffError, RefusedFileError) as error:
            raise InputError(refusal_notice(error, screen.pages.language)) from error


TheReply = Annotated[ReplyForm, Depends()]


@router.post("/draft")
def keep_draft(
    screen: TheCase,
    submission: TheSubmission,
    typed: Annotated[Typed, Depends(_typed)],
    discard: Text = "",
) -> Response:
    """Called while the counselor types. `discard` is the version of another window's draft."""
    with screen.backend.database.writing() as db:
        drop_draft(db, screen.case, screen.account, typed.mode, discard)
        save_draft(db, screen.case.id, screen.account, typed, submission.version)
        others = typed.others(read_draft(db, screen.case, screen.account))
    return screen.pages.render(
        "case/drafts.html", mode=typed.mode, draft_version=typed.version, other_drafts=others
    )


@router.post("/reply")
def write_reply(
    screen: TheCase,
    submission: TheSubmission,
    typed: Kept,
    choice: TheLanguage,
    reply: TheReply,
) -> Response:
    """A reply that needs no translation is sent; any other is previewed."""
    language = choice.language
    if languages.base(language) == GERMAN:
        return send_reply(screen, submission, typed, choice, reply)
    try:
        german = reply.written()
        choice.check(screen.case)
        with screen.backend.database.reading() as db:
            files = reply.files(db, screen)
    except (InputError, ConflictError) as error:
        return screen.refuse(error, typed)
    with screen.backend.database.reading() as db:
        answers = answers_in_use(db, screen.case.region)
    approved = {each.answer: done for each in answers if (done := each.translation(language))}
    translation, back, used = (
        with_approved(screen.backend.translator, german, language, approved)
        if german
        else (None, None, "none")
    )
    fields = asdict(choice) | {"text": german, "translation": translation or ""}
    preview = Preview(
        language=language,
        german=german,
        translation=translation,
        back_translation=back,
        fields=fields,
        approved=used,
        files=files,
    )
    return screen.show(preview=preview, tab="reply")


@router.post("/reply/send")
def send_reply(
    screen: TheCase,
    submission: TheSubmission,
    typed: Kept,
    choice: TheLanguage,
    reply: TheReply,
    translation: Text = "",
) -> Response:
    """Without a translation the text goes as it was written, in whatever language that is."""
    written_in = reply_language(reply.text[:MAX_MESSAGE_CHARACTERS], GERMAN)

    def send(db: Connection) -> None:
        written = reply.written()
        choice.check(desk.lock_case(db, screen.case.id, screen.account))
        unsaved = UnsavedMessage(
            author=Author.COUNSELOR,
            text=translation.strip() or written,
            language=choice.language if translation else written_in,
            german=written,
            client_id=submission.key,
        )
        uploads = [file.upload_id for file in reply.files(db, screen)]
        desk.send_reply(db, screen.case.id, screen.account, unsaved, uploads=uploads)

    return screen.send(submission, typed, send)


@router.get("/answers")
def saved_replies(screen: TheCase) -> Response:
    """All of the region's, so that the page can search them as the counselor types."""
    with screen.backend.database.reading() as db:
        answers = answers_in_use(db, screen.case.region)
    answers.sort(key=lambda each: (each.need != (screen.case.need or ""), each.question.casefold()))
    return screen.pages.render("case/saved_replies.html", answers=answers, case=screen.case)


@router.post("/notes")
def write_note(
    screen: TheCase, submission: TheSubmission, typed: Kept, note: Text = ""
) -> Response:
    return screen.send(
        submission, typed, lambda db: add_note(db, screen.case.id, screen.account, _written(note))
    )


def _written(text: str) -> str:
    if not 0 < len(written := text.strip()) <= MAX_MESSAGE_CHARACTERS:
        raise InputError("Write between 1 and 4,000 characters.")
    return written

"""Answer once: the counselor's draft, and the editor's review."""

from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Request, Response

from omos.counselor_handoff import desk, reviewed_answers
from omos.counselor_handoff.audit import record_action
from omos.counselor_handoff.regions import local_day
from omos.counselor_handoff.reviewed_answers import (
    AnswerState,
    PersonalDetailsError,
    ReviewedAnswer,
    Wording,
)
from omos.domain import InputError
from omos.gateway.backend import Backend, TheBackend
from omos.gateway.inbox.access import Counselor, Editor, RowId
from omos.gateway.inbox.forms import Text
from omos.gateway.inbox.pages import ThePages
from omos.gateway.inbox.places import public_address, region_names
from omos.gateway.inbox.public_answer import ANSWER_PATH
from omos.store.conversations import Author, read_messages

Shelf = Literal["drafts", "quoted", "retired"]

_DRAFT_FORM = "region/answer_draft.html"
_REVIEW_FORM = "region/answer_review.html"

router = APIRouter()


def _wording(question: Text = "", answer: Text = "", source: Text = "") -> Wording:
    return Wording(question=question, answer=answer, source=source)


TypedWording = Annotated[Wording, Depends(_wording)]
# The details that were ticked as belonging to an office.
Ticked = Annotated[list[str] | None, Form()]


@router.get("/answers/from/{case_id}")
def draft_page(
    case_id: RowId, account: Counselor, backend: TheBackend, pages: ThePages, reply: int = 0
) -> Response:
    with backend.database.writing() as db:
        case = desk.get_case(db, case_id, account)
        record_action(db, account.id, "opened", case_id=case.id, region=case.region)
        messages = read_messages(db, case.conversation_id)
    replies = {m.sequence: m.german or m.text for m in messages if m.author is Author.COUNSELOR}
    # The question starts empty: the newcomer's own words must not reach an editor.
    wording = Wording(question="", answer=replies.get(reply, ""), source="")
    return pages.render(_DRAFT_FORM, case_id=case_id, **_form(wording))


@router.post("/answers/from/{case_id}")
def draft_answer(
    case_id: RowId,
    account: Counselor,
    wording: TypedWording,
    backend: TheBackend,
    pages: ThePages,
    public: Ticked = None,
) -> Response:
    try:
        with backend.database.writing() as db:
            reviewed_answers.draft_answer(db, case_id, account, wording, public=public or ())
    except InputError as error:
        return pages.refuse(_DRAFT_FORM, error, case_id=case_id, **_form(wording, error))
    notice = pages.gettext("Thank you. An editor will review your answer.")
    return pages.redirect(f"/inbox/cases/{case_id}", notice)


@router.get("/answers")
def answers_page(
    editor: Editor, backend: TheBackend, pages: ThePages, shelf: Shelf = "drafts"
) -> Response:
    with backend.database.reading() as db:
        answers = reviewed_answers.list_answers(db, editor)
    today = _today(backend)
    shelves: dict[Shelf, list[ReviewedAnswer]] = {"drafts": [], "quoted": [], "retired": []}
    for answer in answers:
        shelves[_shelf_of(answer, today)].append(answer)
    shelves["quoted"].sort(key=lambda answer: answer.expires or today)
    names = region_names(backend, {answer.region for answer in answers})
    return pages.render(
        "region/answers.html", shelves=shelves, shelf=shelf, today=today, region_names=names
    )


@router.get("/answers/{answer_id}")
def review_page(answer_id: RowId, editor: Editor, backend: TheBackend, pages: ThePages) -> Response:
    with backend.database.reading() as db:
        answer = reviewed_answers.get_answer(db, answer_id, editor)
    today = _today(backend)
    expires = answer.expires if answer.is_quoted(today) else today + reviewed_answers.USUAL_LIFETIME
    return pages.render(_REVIEW_FORM, expires=expires, **_review(backend, answer), **_form(answer))


@router.post("/answers/{answer_id}")
def approve_answer(
    answer_id: RowId,
    editor: Editor,
    wording: TypedWording,
    expires: Annotated[date, Form()],
    request: Request,
    backend: TheBackend,
    pages: ThePages,
    public: Ticked = None,
) -> Response:
    url = public_address(request, ANSWER_PATH.format(answer_id=answer_id))
    try:
        with backend.database.writing() as db:
            answer = reviewed_answers.get_answer(db, answer_id, editor)
            reviewed_answers.approve(
                db, answer_id, editor, wording, expires=expires, url=url, public=public or ()
            )
    except InputError as error:
        context = _review(backend, answer) | _form(wording, error)
        return pages.refuse(_REVIEW_FORM, error, expires=expires, **context)
    notice = pages.gettext("Approved. The bot can quote this answer in a few seconds.")
    return pages.redirect("/inbox/answers?shelf=quoted", notice)


@router.post("/answers/{answer_id}/withdraw")
def withdraw_answer(
    answer_id: RowId, editor: Editor, backend: TheBackend, pages: ThePages
) -> Response:
    with backend.database.writing() as db:
        reviewed_answers.withdraw(db, answer_id, editor)
    notice = pages.gettext("Withdrawn. The bot no longer quotes this answer.")
    return pages.redirect("/inbox/answers?shelf=retired", notice)


@router.post("/answers/{answer_id}/discard")
def discard_answer(
    answer_id: RowId, editor: Editor, backend: TheBackend, pages: ThePages
) -> Response:
    with backend.database.writing() as db:
        reviewed_answers.discard(db, answer_id, editor)
    return pages.redirect("/inbox/answers", pages.gettext("The answer is deleted."))


def _form(wording: Wording, error: InputError | None = None) -> dict[str, object]:
    found = error if isinstance(error, PersonalDetailsError) else None
    return {
        "wording": wording,
        "limits": reviewed_answers.MAX_CHARACTERS,
        "details": found.details if found else wording.details if error is None else [],
        "may_confirm": found is None or found.may_confirm,
    }


def _review(backend: Backend, answer: ReviewedAnswer) -> dict[str, object]:
    today = _today(backend)
    return {
        "answer": answer,
        "shelf": _shelf_of(answer, today),
        "today": today,
        "latest": today + reviewed_answers.LONGEST_LIFETIME,
        "region_name": region_names(backend, [answer.region])[answer.region],
    }


def _shelf_of(answer: ReviewedAnswer, today: date) -> Shelf:
    if answer.state is AnswerState.DRAFT:
        return "drafts"
    return "quoted" if answer.is_quoted(today) else "retired"


def _today(backend: Backend) -> date:
    return local_day(backend.database.clock())

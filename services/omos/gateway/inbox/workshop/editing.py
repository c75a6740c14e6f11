"""The editor's view of the questions: progress, two annotations side by side, mending."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Response

from omos.domain import InputError
from omos.gateway.inbox.access import RowId
from omos.gateway.inbox.forms import Text
from omos.gateway.inbox.workshop.bench import Bench, EditorsBench
from omos.workshop import editing
from omos.workshop.editing import Shelf
from omos.workshop.questions import Question, State, get_question

_A_SHEET = 50

router = APIRouter(prefix="/workshop/{region}/questions")


@router.get("")
def questions_page(
    bench: EditorsBench, shelf: Shelf = Shelf.OPEN, sheet: Annotated[int, Query(ge=1)] = 1
) -> Response:
    with bench.database.reading() as db:
        shelves = editing.shelves(db, bench.region)
    return bench.show(
        "questions",
        counts={name: len(questions) for name, questions in shelves.items()},
        shelf=shelf,
        questions=shelves[shelf][(sheet - 1) * _A_SHEET : sheet * _A_SHEET],
        sheet=sheet,
        sheets=-(-len(shelves[shelf]) // _A_SHEET),
    )


@router.get("/{question_id}")
def question_page(question_id: RowId, bench: EditorsBench) -> Response:
    with bench.database.reading() as db:
        question = get_question(db, bench.region, question_id)
    return _show(bench, question, question.text)


@router.post("/{question_id}")
def change_question(
    question_id: RowId,
    bench: EditorsBench,
    action: Annotated[Literal["mend", "archive", "restore", "close_reports"], Form()],
    text: Text = "",
    start_over: Annotated[bool, Form()] = False,
) -> Response:
    try:
        with bench.database.writing() as db:
            question = get_question(db, bench.region, question_id)
            if action == "mend":
                editing.mend(db, question, text, start_over=start_over)
            elif action == "close_reports":
                editing.close_reports(db, question)
            else:
                editing.set_state(
                    db, question, State.ARCHIVED if action == "archive" else State.ACTIVE
                )
    except InputError as error:
        return _show(bench, question, text, error)
    return bench.go_to(f"questions/{question_id}", bench.pages.gettext("Saved."))


def _show(bench: Bench, question: Question, text: str, error: InputError | None = None) -> Response:
    with bench.database.reading() as db:
        feedback = editing.feedback_on(db, question)
    return bench.show("question", error, question=question, text=text, feedback=feedback)

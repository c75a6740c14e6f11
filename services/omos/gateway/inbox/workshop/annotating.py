"""Ticking the sentences that answer a question."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from omos.domain import InputError
from omos.gateway.inbox.access import RowId
from omos.gateway.inbox.forms import Text
from omos.gateway.inbox.workshop.bench import TheBench
from omos.workshop import annotating

router = APIRouter(prefix="/workshop/{region}/annotate")


@router.get("")
def next_question(bench: TheBench) -> Response:
    with bench.database.writing() as db:
        question_id = annotating.hand_out(db, bench.person)
        latest = annotating.latest_question(db, bench.person)
    if question_id is None:
        return bench.show("annotated", previous_question_id=latest)
    return bench.go_to(f"annotate/{question_id}")


@router.get("/{question_id}")
def annotation_page(question_id: RowId, bench: TheBench) -> Response:
    with bench.database.reading() as db:
        task = annotating.get_task(db, bench.person, question_id)
    return bench.show("annotate", task=task, no_answer=task.lines == ())


@router.post("/{question_id}")
def save_annotation(
    question_id: RowId,
    bench: TheBench,
    line: Annotated[Sequence[int], Form()] = (),
    no_answer: Annotated[bool, Form()] = False,
    comment: Text = "",
    action: Annotated[Literal["save", "skip"], Form()] = "save",
) -> Response:
    try:
        with bench.database.writing() as db:
            task = annotating.get_task(db, bench.person, question_id)
            if action == "skip":
                annotating.skip(db, bench.person, task.question, comment)
            else:
                annotating.annotate(
                    db, bench.person, task.question, line, no_answer=no_answer, comment=comment
                )
    except InputError as error:
        typed = replace(task, lines=tuple(line), comment=comment)
        return bench.show("annotate", error, task=typed, no_answer=no_answer)
    return bench.go_to("annotate")

"""The leaderboard, and the answer files that editors enter in it."""

from fastapi import APIRouter, Response

from omos.domain import InputError
from omos.files import parse_json
from omos.gateway.inbox.forms import Text
from omos.gateway.inbox.submissions import TheSubmission
from omos.gateway.workshop.bench import Bench, EditorsBench, TheBench
from omos.workshop import systems
from omos.workshop.leaderboard import LEAST_RANKED_ANSWERS, leaderboard
from omos.workshop.quiz import quiz_questions

_SOURCE = "the file"

router = APIRouter(prefix="/workshop/{region}")


@router.get("/leaderboard")
def leaderboard_page(bench: TheBench) -> Response:
    return _show(bench, None, name="", answers="")


@router.get("/quiz.jsonl")
def blank_answer_file(bench: EditorsBench) -> Response:
    with bench.database.reading() as db:
        content = systems.blank_answer_file(quiz_questions(db, bench.region))
    headers = {"Content-Disposition": 'attachment; filename="quiz.jsonl"'}
    return Response(content, headers=headers, media_type="application/jsonl")


@router.post("/leaderboard")
def upload_answers(
    bench: EditorsBench, submission: TheSubmission, name: Text = "", answers: Text = ""
) -> Response:
    lines = (
        (number, parse_json(line, _SOURCE.capitalize(), first_line=number))
        for number, line in enumerate(answers.lstrip("\ufeff").split("\n"), 1)
        if line.strip()
    )
    try:
        given = systems.read_answers(lines, _SOURCE)
        with bench.database.writing() as db:
            if submission.is_new(db):
                systems.enter_file(db, quiz_questions(db, bench.region), name, given)
    except InputError as error:
        return _show(bench, error, name=name, answers=answers)
    return bench.go_to("leaderboard", bench.pages.gettext("The file waits to be rated."))


def _show(bench: Bench, error: InputError | None, /, **form: str) -> Response:
    # Staff may look without taking part; a volunteer only while the invitation holds.
    region = bench.region if bench.member else bench.person.region
    with bench.database.reading() as db:
        board = leaderboard(db, region)
    return bench.show("leaderboard", error, board=board, least=LEAST_RANKED_ANSWERS, **form)

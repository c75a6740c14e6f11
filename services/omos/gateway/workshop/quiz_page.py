"""The quiz: a random question, with the guide search as help."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from omos.chat.arrivals import OverloadedError
from omos.domain import InputError, OmosError, Page
from omos.gateway.inbox.access import RowId
from omos.gateway.inbox.forms import Text
from omos.gateway.workshop.bench import Bench, TheBench
from omos.store.rate_limits import RateLimit, RateLimitedError
from omos.workshop import quiz
from omos.workshop.question_checks import MAX_QUESTION_CHARACTERS
from omos.workshop.questions import WorkshopQuestion

_PAGES_FOUND = 5
# The retriever works for newcomers too.
_SEARCHES = RateLimit("quiz searches", 20, timedelta(minutes=1))

Action = Literal["search", "rate", "source", "up", "down", "report"]

router = APIRouter(prefix="/workshop/{region}/quiz")


@router.get("")
def random_question(bench: TheBench, after: int | None = None) -> Response:
    with bench.database.reading() as db:
        question_id = quiz.draw_question(db, bench.person, after)
    return bench.go_to(f"quiz/{question_id}") if question_id else bench.show("quizzed")


@router.get("/{question_id}")
def quiz_page(question_id: RowId, bench: TheBench) -> Response:
    return _show(bench, _question(bench, question_id))


# One form, so that no button loses what is typed elsewhere on the page.
@router.post("/{question_id}")
def play(
    question_id: RowId,
    bench: TheBench,
    action: Annotated[Action, Form()],
    answer: Text = "",
    query: Text = "",
    report: Text = "",
) -> Response:
    question = _question(bench, question_id)
    typed = {"answer": answer, "query": query, "report": report}
    try:
        if action == "search":
            return _show(bench, question, found=_search(bench, query), **typed)
        _act(bench, question, action, report if action == "report" else answer)
    except (InputError, RateLimitedError, OverloadedError) as error:
        return _show(bench, question, error, **typed)
    if action == "rate":
        return bench.go_to(f"quiz/{question_id}#turn")
    return _show(bench, question, **typed)


def _question(bench: Bench, question_id: int) -> WorkshopQuestion:
    with bench.database.reading() as db:
        return quiz.get_quiz_question(db, bench.person.region, question_id)


def _act(bench: Bench, question: WorkshopQuestion, action: Action, text: str) -> None:
    if action == "rate" and not bench.can_grade:
        raise InputError("Rating needs an LLM server; an admin can set OMOS_LLM_URL.")
    with bench.database.writing() as db:
        if action == "rate":
            quiz.submit_answer(db, bench.person, question, text)
        elif action == "source":
            quiz.show_source(db, bench.person, question)
        elif action == "report":
            quiz.report(db, bench.person, question, text)
        else:
            quiz.give_thumb(db, bench.person, question, liked=action == "up")


def _search(bench: Bench, query: str) -> Sequence[Page]:
    if not 0 < len(query.strip()) <= MAX_QUESTION_CHARACTERS:
        raise InputError("Search with 1 to 500 characters.")
    if bench.region not in bench.backend.guides:
        raise InputError("This region's guide is not loaded, so it cannot be searched.")
    with bench.database.writing() as db:
        _SEARCHES.spend(db, bench.person.id)
    try:
        found = bench.backend.search(bench.region, query)
    except OverloadedError:
        raise OverloadedError("The guide cannot be searched just now; try again shortly.") from None
    return [candidate.page for candidate in found[:_PAGES_FOUND]]


def _show(
    bench: Bench, question: WorkshopQuestion, error: OmosError | None = None, /, **context: object
) -> Response:
    with bench.database.reading() as db:
        played = quiz.get_play(db, bench.person, question)
    untouched = {"answer": played.answer or "", "query": question.text, "report": "", "found": None}
    return bench.show("quiz", error, question=question, play=played, **untouched | context)

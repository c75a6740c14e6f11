"""Enters the chat's configurations and answer files in the quiz."""

import json
from collections.abc import Iterable, Mapping, Sequence

from pydantic import BaseModel, ConfigDict
from sqlalchemy import Connection, delete, select

from omos.domain import MAX_MESSAGE_CHARACTERS, InputError, Question
from omos.evaluation.dataset import Id
from omos.evaluation.ports import Answerer
from omos.evaluation.records import checked_record
from omos.progress import track
from omos.store.database import Database
from omos.store.tables.workshop import workshop_plays as plays
from omos.store.upserts import upsert
from omos.workshop.participants import ParticipantKind, enter_system
from omos.workshop.questions import WorkshopQuestion
from omos.workshop.snapshots import one_line

MAX_NAME_CHARACTERS = 60
_MAX_ANSWER_CHARACTERS = MAX_MESSAGE_CHARACTERS


class _Line(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: Id
    answer: str | None


def blank_answer_file(questions: Sequence[WorkshopQuestion]) -> str:
    lines = ({"id": question.id, "question": question.text, "answer": ""} for question in questions)
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


def read_answers(lines: Iterable[tuple[int, object]], source: str) -> dict[str, str]:
    """The answers by id, from the numbered JSON values of an answer file."""
    answers: dict[str, str] = {}
    for number, value in lines:
        place = f"line {number} of {source}"
        line = checked_record(_Line, value, place)
        if line.id in answers:
            raise InputError(f"The id {line.id} occurs again in {place}; keep one answer.")
        answers[line.id] = one_line(line.answer or "")
        if len(answers[line.id]) > _MAX_ANSWER_CHARACTERS:
            raise InputError(
                f"Shorten the answer in {place} to at most {_MAX_ANSWER_CHARACTERS:,} characters."
            )
    return answers


def enter_file(
    db: Connection, questions: Sequence[WorkshopQuestion], name: str, answers: Mapping[str, str]
) -> None:
    """Replaces the file of this name. A question left out counts as unanswered."""
    name = one_line(name)
    if not 0 < len(name) <= MAX_NAME_CHARACTERS:
        raise InputError("Name the entry with 1 to 60 characters.")
    given = {question.id: answers.get(str(question.id), "") for question in questions}
    if not any(given.values()):
        raise InputError("The file answers no question of this quiz; fill in the blank file.")
    system_id = enter_system(db, questions[0].page.region, ParticipantKind.FILE, name)
    own = select(plays.c.question_id, plays.c.answer).filter_by(participant_id=system_id)
    changed = [key for key, answer in db.execute(own) if given.get(key) != answer]
    db.execute(
        delete(plays).filter_by(participant_id=system_id).where(plays.c.question_id.in_(changed))
    )
    _add_answers(db, system_id, given)


def enter_chat(
    database: Database, questions: Sequence[WorkshopQuestion], name: str, chat: Answerer
) -> None:
    """Ask the whole guide each question that this configuration has not answered yet."""
    region = questions[0].page.region
    with database.writing() as db:
        system_id = enter_system(db, region, ParticipantKind.CHAT, name)
        answered = set(db.scalars(select(plays.c.question_id).filter_by(participant_id=system_id)))
    for question in track([each for each in questions if each.id not in answered], "Asking"):
        language = question.page.language
        reply = chat.answer(Question(text=question.text, region=region, ui_language=language))
        with database.writing() as db:
            _add_answers(db, system_id, {question.id: " ".join(q.text for q in reply.quotes)})


def _add_answers(db: Connection, system_id: int, answers: Mapping[int, str]) -> None:
    db.execute(
        upsert(db, plays).on_conflict_do_nothing(),
        [
            {"participant_id": system_id, "question_id": key, "answer": answer, "practice": False}
            for key, answer in answers.items()
        ],
    )

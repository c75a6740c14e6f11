"""A person's turn at one quiz question: answer, source, thumbs and report."""

import random
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection, Update, select, update

from omos.domain import InputError
from omos.store.database import NotFoundError
from omos.store.rate_limits import RateLimit
from omos.store.tables.workshop import workshop_plays as plays
from omos.store.upserts import upsert
from omos.workshop.participants import Participant, note_activity
from omos.workshop.questions import State, WorkshopQuestion, active_questions, get_question

MAX_ANSWER_CHARACTERS = 1_000

# Each answer costs a call to the server that may also be reading for newcomers.
_ANSWERS = RateLimit("quiz answers", 20, timedelta(minutes=1))


@dataclass(frozen=True, slots=True, kw_only=True)
class Play:
    answer: str | None = None
    practice: bool = False
    rating: int | None = None
    grader: str | None = None
    liked: bool | None = None
    report: str | None = None

    @property
    def is_waiting(self) -> bool:
        return self.answer is not None and self.grader is None

    @property
    def is_open(self) -> bool:
        """Only the first answer counts, unless the grader could make nothing of it."""
        return self.rating is None and not self.is_waiting

    @property
    def shows_source(self) -> bool:
        return self.practice or self.rating is not None


def quiz_questions(db: Connection, region: str) -> list[WorkshopQuestion]:
    """Those with a known answer to grade against."""
    return [question for question in active_questions(db, region) if question.source]


def draw_question(db: Connection, person: Participant, after: int | None) -> int | None:
    """A random one that the person has neither answered nor seen the source of."""
    own = select(plays.c.question_id).filter_by(participant_id=person.id)
    played = set(db.scalars(own.where(plays.c.answer.is_not(None) | plays.c.practice)))
    left = [each.id for each in quiz_questions(db, person.region) if each.id not in played]
    return random.choice([each for each in left if each != after] or left) if left else None


def get_quiz_question(db: Connection, region: str, question_id: int) -> WorkshopQuestion:
    question = get_question(db, region, question_id)
    if question.state is not State.ACTIVE or not question.source:
        raise NotFoundError("There is no such question.")
    return question


def get_play(db: Connection, person: Participant, question: WorkshopQuestion) -> Play:
    columns = select(*plays.c["answer", "practice", "rating", "grader", "liked", "report"])
    row = db.execute(columns.filter_by(participant_id=person.id, question_id=question.id)).first()
    return Play(**row._mapping) if row else Play()


def submit_answer(
    db: Connection, person: Participant, question: WorkshopQuestion, answer: str
) -> None:
    """It is graded in the background."""
    answer = _checked(answer)
    if get_play(db, person, question).is_open:
        _ANSWERS.spend(db, person.id)
        db.execute(_own(db, person, question).values(answer=answer, grader=None))


def show_source(db: Connection, person: Participant, question: WorkshopQuestion) -> None:
    """Before the answer, this makes the question one for practice."""
    if get_play(db, person, question).is_open:
        db.execute(_own(db, person, question).values(practice=True))


def give_thumb(
    db: Connection, person: Participant, question: WorkshopQuestion, *, liked: bool
) -> None:
    db.execute(_own(db, person, question).values(liked=liked))


def report(db: Connection, person: Participant, question: WorkshopQuestion, text: str) -> None:
    db.execute(_own(db, person, question).values(report=_checked(text)))


def _checked(text: str) -> str:
    text = text.replace("\r\n", "\n").strip()
    if not text:
        raise InputError("The text is empty; write something first.")
    if len(text) > MAX_ANSWER_CHARACTERS:
        raise InputError("Shorten the text to at most 1,000 characters.")
    return text


def _own(db: Connection, person: Participant, question: WorkshopQuestion) -> Update:
    key = {"participant_id": person.id, "question_id": question.id}
    db.execute(upsert(db, plays).values(**key, practice=False).on_conflict_do_nothing())
    note_activity(db, person.id)
    return update(plays).filter_by(**key)

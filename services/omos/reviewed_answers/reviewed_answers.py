"""Answer once: a counselor drafts a general answer, and an editor lets the bot quote it."""

import re
from collections.abc import Collection
from dataclasses import asdict, dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, and_, delete, insert, or_, select, true, update

from omos.counselor_handoff import desk
from omos.domain import InputError
from omos.regions.region_settings import local_day
from omos.reviewed_answers.personal_details import Detail, DetailKind, find_details
from omos.staff.accounts import Account
from omos.staff.audit import record_action
from omos.store.conversations import Author, read_messages
from omos.store.database import ConflictError, NotFoundError, now
from omos.store.revocations import record_deletion, record_revocation
from omos.store.tables.reviewed_answers import reviewed_answers as table

MAX_CHARACTERS = {"question": 200, "answer": 2000, "source": 120}
USUAL_LIFETIME = timedelta(days=180)
LONGEST_LIFETIME = timedelta(days=366)

# An office has a phone and an address, but none of these.
_ALWAYS_PERSONAL = frozenset({DetailKind.ID_NUMBER, DetailKind.BANK_ACCOUNT, DetailKind.BIRTH_DATE})


class AnswerState(StrEnum):
    DRAFT = "draft"
    APPROVED = "approved"
    WITHDRAWN = "withdrawn"


@dataclass(frozen=True, slots=True, kw_only=True)
class Wording:
    """In German, as the guide is."""

    question: str
    answer: str
    # Who or what says so: an office, a law, a leaflet.
    source: str

    @property
    def whole(self) -> str:
        return f"{self.question}\n{self.answer}\n{self.source}"

    @property
    def details(self) -> list[Detail]:
        return find_details(self.whole)


@dataclass(frozen=True, slots=True, kw_only=True)
class ReviewedAnswer(Wording):
    """It says nothing of the conversation that it came from."""

    id: int
    region: str
    state: AnswerState
    expires: date | None
    changed_at: datetime

    def is_quoted(self, today: date) -> bool:
        return self.state is AnswerState.APPROVED and today <= (self.expires or today)


class PersonalDetailsError(InputError):
    def __init__(self, details: list[Detail], *, may_confirm: bool) -> None:
        super().__init__(
            "Remove these details, or confirm that they belong to an office."
            if may_confirm
            else "Remove these personal details; anyone may be shown this answer."
        )
        self.details = details
        self.may_confirm = may_confirm


_ANSWER = TypeAdapter(ReviewedAnswer)


def draft_answer(
    db: Connection, case_id: int, account: Account, wording: Wording, *, public: Collection[str]
) -> None:
    """`public` has the contact details in it that the counselor declares to be an office's."""
    case = desk.lock_case(db, case_id, account)
    wording = _tidied(wording)
    messages = read_messages(db, case.conversation_id)
    said = "\n".join(f"{m.text}\n{m.german or ''}" for m in messages if m.author is Author.NEWCOMER)
    _check_details(wording, public, said)
    answer_id = db.scalar(
        insert(table)
        .values(**asdict(wording), region=case.region, state=AnswerState.DRAFT)
        .values(conversation_id=case.conversation_id, drafted_by=account.id, changed_at=now(db))
        .returning(table.c.id)
    )
    record_action(db, account.id, "answer_drafted", subject_id=answer_id, region=case.region)


def list_answers(db: Connection, editor: Account) -> list[ReviewedAnswer]:
    within = true() if editor.regions is None else table.c.region.in_(editor.regions)
    return [answer for answer in _find(db, within) if editor.may_edit(answer.region)]


def get_answer(db: Connection, answer_id: int, editor: Account) -> ReviewedAnswer:
    for answer in _find(db, table.c.id == answer_id):
        if editor.may_edit(answer.region):
            return answer
    raise NotFoundError("There is no such answer; a draft is deleted with its conversation.")


def lock_answer(db: Connection, answer_id: int, editor: Account) -> ReviewedAnswer:
    """The answer as it is now, and stays until the transaction ends."""
    db.execute(select(table.c.id).filter_by(id=answer_id).with_for_update())
    return get_answer(db, answer_id, editor)


def quoted_answers(db: Connection, region: str) -> list[ReviewedAnswer]:
    return _find(db, table.c.region == region, is_quoted(db))


def public_answer(db: Connection, answer_id: int) -> ReviewedAnswer | None:
    return next(iter(_find(db, table.c.id == answer_id, is_quoted(db))), None)


def is_quoted(db: Connection) -> ColumnElement[bool]:
    return and_(table.c.state == AnswerState.APPROVED, table.c.expires >= local_day(now(db)))


def approve(
    db: Connection,
    answer_id: int,
    editor: Account,
    wording: Wording,
    *,
    expires: date,
    public: Collection[str],
) -> None:
    """Have this wording quoted until the end of that day. Approving again corrects or renews."""
    answer = get_answer(db, answer_id, editor)
    wording = _tidied(wording)
    today = local_day(now(db))
    if not today <= expires <= today + LONGEST_LIFETIME:
        raise InputError("Choose an expiry date between today and a year from now.")
    _check_details(wording, public)
    action = "answer_approved" if answer.state is AnswerState.DRAFT else "answer_renewed"
    values = asdict(wording) | {"state": AnswerState.APPROVED, "expires": expires}
    _change(db, answer, editor, action, values | {"conversation_id": None})


def withdraw(db: Connection, answer_id: int, editor: Account) -> None:
    """Stop quoting the answer. It can be renewed until retention deletes it."""
    answer = get_answer(db, answer_id, editor)
    if answer.state is AnswerState.DRAFT:
        raise ConflictError("This answer has not been approved; discard it instead.")
    _change(db, answer, editor, "answer_withdrawn", {"state": AnswerState.WITHDRAWN})


def discard(db: Connection, answer_id: int, editor: Account) -> None:
    answer = get_answer(db, answer_id, editor)
    record_deletion(db, table, table.c.id == answer.id, ~is_quoted(db))
    if not db.execute(delete(table).where(table.c.id == answer.id, ~is_quoted(db))).rowcount:
        raise ConflictError("The bot quotes this answer; withdraw it first.")
    record_action(db, editor.id, "answer_discarded", subject_id=answer.id, region=answer.region)


def forget_retired_answers(db: Connection, retention: timedelta) -> None:
    limit = now(db) - retention
    withdrawn = and_(table.c.state == AnswerState.WITHDRAWN, table.c.changed_at <= limit)
    db.execute(delete(table).where(or_(withdrawn, table.c.expires < local_day(limit))))


def _change(
    db: Connection, answer: ReviewedAnswer, editor: Account, action: str, values: dict[str, object]
) -> None:
    statement = update(table).where(table.c.id == answer.id).values(**values, changed_at=now(db))
    if not db.execute(statement).rowcount:
        raise NotFoundError("There is no such answer; a draft is deleted with its conversation.")
    record_revocation(db, table, table.c.id == answer.id)
    record_action(db, editor.id, action, subject_id=answer.id, region=answer.region)


def _tidied(wording: Wording) -> Wording:
    lines = (" ".join(line.split()) for line in wording.answer.splitlines())
    tidied = Wording(
        question=" ".join(wording.question.split()),
        answer="\n".join(filter(None, lines)),
        source=" ".join(wording.source.split()),
    )
    if not all(0 < len(text) <= MAX_CHARACTERS[name] for name, text in asdict(tidied).items()):
        raise InputError(
            "Give a question of up to 200 characters, an answer of up to 2,000 "
            "and a source of up to 120."
        )
    return tidied


def _check_details(wording: Wording, public: Collection[str], newcomers_words: str = "") -> None:
    details = wording.details
    personal = [d for d in details if d.kind in _ALWAYS_PERSONAL or _occurs(d, newcomers_words)]
    # A bare name has no telling form, but the newcomer may have introduced themselves by it.
    personal += [
        Detail(DetailKind.NAME, name)
        for detail in find_details(newcomers_words)
        if detail.kind is DetailKind.NAME
        for name in detail.text.split()
        if _occurs(Detail(DetailKind.NAME, name), wording.whole)
    ]
    if personal:
        raise PersonalDetailsError(list(dict.fromkeys(personal)), may_confirm=False)
    if any(detail.text not in public for detail in details):
        raise PersonalDetailsError(details, may_confirm=True)


def _occurs(detail: Detail, text: str) -> bool:
    if detail.kind is DetailKind.NAME:
        return bool(re.search(rf"\b{re.escape(detail.text)}\b", text, re.IGNORECASE))
    plain = _letters_and_digits(detail.text)
    # The end of a phone number is the same with and without its country code.
    return (plain[-8:] if detail.kind is DetailKind.PHONE else plain) in _letters_and_digits(text)


def _letters_and_digits(text: str) -> str:
    return re.sub(r"\W", "", text.casefold())


def _find(db: Connection, *conditions: ColumnElement[bool]) -> list[ReviewedAnswer]:
    query = select(table).where(*conditions).order_by(table.c.changed_at.desc(), table.c.id.desc())
    return [_ANSWER.validate_python(dict(row)) for row in db.execute(query).mappings()]

"""Answer once: a counselor drafts a general answer, and an editor puts it into use."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, and_, delete, insert, or_, select, true, update

from omos.counselor_handoff import desk
from omos.domain import InputError
from omos.language.languages import readable_versions
from omos.regions.region_settings import local_day
from omos.reviewed_answers.wording import Wording, check_details, tidied
from omos.staff.accounts import Account
from omos.staff.audit import record_action
from omos.store.conversations import Author, read_messages
from omos.store.database import ConflictError, NotFoundError, now
from omos.store.revocations import record_deletion, record_revocation
from omos.store.tables.reviewed_answers import reviewed_answers as table
from omos.store.tokens import text_digest

MAX_TRANSLATION_CHARACTERS = 4000
USUAL_LIFETIME = timedelta(days=180)
LONGEST_LIFETIME = timedelta(days=366)


class AnswerState(StrEnum):
    DRAFT = "draft"
    APPROVED = "approved"
    WITHDRAWN = "withdrawn"


@dataclass(frozen=True, slots=True)
class ApprovedTranslation:
    text: str
    # A digest of the German that it was approved for.
    original: str


@dataclass(frozen=True, slots=True, kw_only=True)
class ReviewedAnswer(Wording):
    """It says nothing of the conversation that it came from."""

    id: int
    region: str
    state: AnswerState
    expires: date | None
    changed_at: datetime
    translations: Mapping[str, ApprovedTranslation]

    def is_in_use(self, today: date) -> bool:
        return self.state is AnswerState.APPROVED and today <= (self.expires or today)

    def is_translated(self, language: str) -> bool:
        """A translation counts only while the German stays as it was."""
        found = self.translations.get(language)
        return found is not None and found.original == text_digest(self.answer)

    def translation(self, language: str) -> str | None:
        current = filter(self.is_translated, readable_versions(language))
        return next((self.translations[code].text for code in current), None)


_ANSWER = TypeAdapter(ReviewedAnswer)


def draft_answer(
    db: Connection, case_id: int, account: Account, wording: Wording, *, public: Collection[str]
) -> None:
    """`public` has the contact details in it that the counselor declares to be an office's."""
    case = desk.lock_case(db, case_id, account)
    wording = tidied(wording)
    messages = read_messages(db, case.conversation_id)
    said = "\n".join(m.all_words for m in messages if m.author is Author.NEWCOMER)
    check_details(wording, public, said)
    _add_draft(db, account, case.region, wording, case.conversation_id)


def write_answer(
    db: Connection, region: str, editor: Account, wording: Wording, *, public: Collection[str]
) -> int:
    """An editor's own answer, which comes from no case. It is in use at once. Returns its id."""
    wording = tidied(wording)
    expires = local_day(now(db)) + USUAL_LIFETIME
    answer_id = _add_draft(db, editor, region, wording, None)
    approve(db, answer_id, editor, wording, expires=expires, public=public)
    return answer_id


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


def answers_in_use(db: Connection, region: str) -> list[ReviewedAnswer]:
    """With those for counselors only."""
    return _find(db, table.c.region == region, _is_in_use(db))


def public_answer(db: Connection, answer_id: int) -> ReviewedAnswer | None:
    return next(iter(_find(db, table.c.id == answer_id, is_quoted(db))), None)


def is_quoted(db: Connection) -> ColumnElement[bool]:
    return and_(_is_in_use(db), ~table.c.counselors_only)


def approve(
    db: Connection,
    answer_id: int,
    editor: Account,
    wording: Wording,
    *,
    expires: date,
    public: Collection[str],
) -> None:
    """Have this wording used until the end of that day. Approving again corrects or renews."""
    answer = get_answer(db, answer_id, editor)
    wording = tidied(wording)
    today = local_day(now(db))
    if not today <= expires <= today + LONGEST_LIFETIME:
        raise InputError("Choose an expiry date between today and a year from now.")
    check_details(wording, public)
    action = "answer_approved" if answer.state is AnswerState.DRAFT else "answer_renewed"
    values = asdict(wording) | {"state": AnswerState.APPROVED, "expires": expires}
    _change(db, answer, editor, action, values | {"conversation_id": None})


def set_translation(
    db: Connection, answer_id: int, editor: Account, language: str, text: str | None
) -> None:
    """Approve the text as the translation of the answer as it now is, or remove it with None."""
    answer = lock_answer(db, answer_id, editor)
    translations = {code: asdict(each) for code, each in answer.translations.items()}
    if text is None:
        translations.pop(language, None)
    elif not 0 < len(text := text.strip()) <= MAX_TRANSLATION_CHARACTERS:
        raise InputError("Write between 1 and 4,000 characters.")
    else:
        translations[language] = asdict(ApprovedTranslation(text, text_digest(answer.answer)))
    _change(db, answer, editor, "answer_translated", {"translations": translations})


def withdraw(db: Connection, answer_id: int, editor: Account) -> None:
    """Stop using the answer. It can be renewed until retention deletes it."""
    answer = get_answer(db, answer_id, editor)
    if answer.state is AnswerState.DRAFT:
        raise ConflictError("This answer has not been approved; discard it instead.")
    _change(db, answer, editor, "answer_withdrawn", {"state": AnswerState.WITHDRAWN})


def discard(db: Connection, answer_id: int, editor: Account) -> None:
    answer = get_answer(db, answer_id, editor)
    record_deletion(db, table, table.c.id == answer.id, ~_is_in_use(db))
    if not db.execute(delete(table).where(table.c.id == answer.id, ~_is_in_use(db))).rowcount:
        raise ConflictError("This answer is in use; withdraw it first.")
    record_action(db, editor.id, "answer_discarded", subject_id=answer.id, region=answer.region)


def forget_retired_answers(db: Connection, retention: timedelta) -> None:
    limit = now(db) - retention
    withdrawn = and_(table.c.state == AnswerState.WITHDRAWN, table.c.changed_at <= limit)
    db.execute(delete(table).where(or_(withdrawn, table.c.expires < local_day(limit))))


def _is_in_use(db: Connection) -> ColumnElement[bool]:
    return and_(table.c.state == AnswerState.APPROVED, table.c.expires >= local_day(now(db)))


def _add_draft(
    db: Connection, account: Account, region: str, wording: Wording, conversation_id: int | None
) -> int:
    answer_id: int = db.execute(
        insert(table)
        .values(**asdict(wording), region=region, state=AnswerState.DRAFT)
        .values(conversation_id=conversation_id, drafted_by=account.id, changed_at=now(db))
        .returning(table.c.id)
    ).scalar_one()
    record_action(db, account.id, "answer_drafted", subject_id=answer_id, region=region)
    return answer_id


def _change(
    db: Connection, answer: ReviewedAnswer, editor: Account, action: str, values: dict[str, object]
) -> None:
    statement = update(table).where(table.c.id == answer.id).values(**values, changed_at=now(db))
    if not db.execute(statement).rowcount:
        raise NotFoundError("There is no such answer; a draft is deleted with its conversation.")
    record_revocation(db, table, table.c.id == answer.id)
    record_action(db, editor.id, action, subject_id=answer.id, region=answer.region)


def _find(db: Connection, *conditions: ColumnElement[bool]) -> list[ReviewedAnswer]:
    query = select(table).where(*conditions).order_by(table.c.changed_at.desc(), table.c.id.desc())
    return [_ANSWER.validate_python(dict(row)) for row in db.execute(query).mappings()]

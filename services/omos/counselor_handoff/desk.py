"""What a counselor does with a case. Every function checks the account's role and regions."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial

from sqlalchemy import ColumnElement, Connection, and_, false, or_, select, update

from omos.counselor_handoff.case_language import follow_choice
from omos.counselor_handoff.cases import (
    Case,
    CaseState,
    Ending,
    call_staff,
    change_case,
    end_case,
    fetch_cases,
    latest_case,
    tell_newcomer,
)
from omos.counselor_handoff.enclosed_files import enclosed_files
from omos.domain import InputError, Priority, checked_message
from omos.monitoring.chat_metrics import COUNSELOR_WAIT_SECONDS
from omos.regions.region_settings import local_day
from omos.staff.accounts import Account, list_accounts
from omos.staff.audit import record_action
from omos.store.conversations import (
    Author,
    Event,
    Message,
    UnsavedMessage,
    already_sent,
    append_message,
    lock_conversation,
    read_messages,
)
from omos.store.database import ConflictError, NotFoundError, after_commit, now
from omos.store.tables.cases import cases

# A case in which the counselor had the last word may rest over a long weekend.
_ANSWERED_CLAIM_LIFETIME = timedelta(days=4)


class UnreadMessageError(ConflictError):
    def __init__(self, seen: int) -> None:
        super().__init__("A new message has arrived. Read it first; nothing has been changed.")
        self.seen = seen


def get_case(db: Connection, case_id: int, account: Account) -> Case:
    """A case that the account may not see looks like one that does not exist."""
    found = fetch_cases(db, select(cases).where(cases.c.id == case_id))
    if not found or not account.may_counsel(found[0].region):
        raise NotFoundError("There is no such case; it may have been deleted.")
    return found[0]


def lock_case(db: Connection, case_id: int, account: Account) -> Case:
    """The case as it is now, and stays until the transaction ends."""
    lock_conversation(db, get_case(db, case_id, account).conversation_id)
    return get_case(db, case_id, account)


def claim(db: Connection, case_id: int, account: Account) -> Case:
    """Take the case and silence the bot, or renew one's own claim. Of two people, one wins."""
    case = _unclosed(lock_case(db, case_id, account))
    if case.state is CaseState.WAITING:
        _audit(db, account, "claimed", case)
        return _give_to(db, case, account)
    if case.claimed_by != account.id:
        raise ConflictError("A colleague has claimed this case; see who has it.")
    return change_case(db, case, touched_at=now(db))


def renew_claim(db: Connection, case: Case, account: Account) -> None:
    """Keep one's own claim from going stale. Nobody is woken, since no page shows it."""
    if case.state is CaseState.CLAIMED and case.claimed_by == account.id:
        db.execute(update(cases).where(cases.c.id == case.id).values(touched_at=now(db)))


def reassign(db: Connection, case_id: int, account: Account, colleague: Account) -> Case:
    case = _unclosed(lock_case(db, case_id, account))
    if colleague.invited or not colleague.may_counsel(case.region):
        raise InputError("This colleague does not counsel in the case's region; choose another.")
    _audit(db, account, "reassigned", case)
    return _give_to(db, case, colleague)


def send_reply(
    db: Connection,
    case_id: int,
    account: Account,
    unsaved: UnsavedMessage,
    uploads: Sequence[str] = (),
) -> Message:
    """Send the message in the account's name, claiming the case if it still waits."""
    case = lock_case(db, case_id, account)
    sent = already_sent(db, case.conversation_id, unsaved.client_id)
    if sent and sent.account_id == account.id:
        return sent
    if sent:
        raise ConflictError("Another message has this id; reload the case and send again.")
    files = enclosed_files(db, case.conversation_id, uploads, account.id)
    if unsaved.text or not files:
        # The limit is on what the counselor wrote, which a translation may outgrow.
        checked_message(unsaved.german or unsaved.text)
    case = claim(db, case_id, account)
    if case.waiting_since:
        waited = (now(db) - case.waiting_since).total_seconds()
        after_commit(db, partial(COUNSELOR_WAIT_SECONDS.labels(case.region).observe, waited))
    first_reply_at = case.first_reply_at or now(db)
    change_case(
        db,
        case,
        waiting_since=None,
        alarmed=False,
        first_reply_at=first_reply_at,
        follow_up_on=None if case.is_due(now(db)) else case.follow_up_on,
    )
    if unsaved.language and unsaved.german not in {None, unsaved.text}:
        # The counselor may know better, until the newcomer's next message says otherwise.
        follow_choice(db, case.conversation_id, unsaved.language)
    _audit(db, account, "replied", case)
    signed = replace(unsaved, author=Author.COUNSELOR, account_id=account.id, attachments=files)
    return append_message(db, case.conversation_id, signed)


def close(db: Connection, case_id: int, account: Account, ending: Ending, *, seen: int) -> Case:
    """Resolve the case or hand it back to the bot. `seen` is the last sequence number read."""
    case = own_or_waiting(lock_case(db, case_id, account), account)
    # The bot kept silent on such a message, so closing over it would leave it unanswered.
    check_read(db, case, seen)
    _audit(db, account, ending, case)
    return end_case(db, change_case(db, case, claimed_by=account.id), ending)


def check_read(db: Connection, case: Case, seen: int) -> None:
    if any(map(awaits_reply, read_messages(db, case.conversation_id, after=seen))):
        raise UnreadMessageError(seen)


def awaits_reply(message: Message) -> bool:
    return message.author is Author.NEWCOMER or message.event is Event.APPOINTMENT_DECLINED


def reopen(db: Connection, case_id: int, account: Account) -> Case:
    """Take up a closed case again, as one's own."""
    case = lock_case(db, case_id, account)
    if case.state is not CaseState.CLOSED or case != latest_case(db, case.conversation_id):
        raise ConflictError("This conversation has an open or a newer case; go on in that one.")
    if case.ending is Ending.WITHDRAWN:
        raise ConflictError("The person has withdrawn this request; wait until they ask again.")
    _audit(db, account, "reopened", case)
    calm = {"urgent": False, "high_stakes": False, "alarmed": False}
    case = change_case(db, case, **calm, claimed_by=None, closed_at=None, ending=None)
    return _give_to(db, case, account)


def release(db: Connection, case_id: int, account: Account) -> Case:
    """Put one's own case back into the queue."""
    case = own_or_waiting(lock_case(db, case_id, account), account)
    if case.state is CaseState.WAITING:
        return case
    _audit(db, account, "released", case)
    return _return_to_queue(db, case)


def return_stale_claims(db: Connection, patience: timedelta) -> None:
    """Requeue cases whose counselor has left a newcomer waiting, forgotten them, or gone."""
    moment = now(db)
    long_ago = moment - _ANSWERED_CLAIM_LIFETIME
    is_forgotten = and_(
        cases.c.touched_at <= long_ago,
        or_(cases.c.follow_up_on.is_(None), cases.c.follow_up_on <= local_day(long_ago)),
    )
    is_idle = and_(
        cases.c.touched_at <= moment - patience,
        or_(cases.c.waiting_since <= moment - patience, is_forgotten),
    )
    _return_claims(db, or_(is_idle, _is_orphaned(db)))


def return_orphaned_claims(db: Connection) -> int:
    """Requeue the cases of whoever may no longer counsel in their region, and count them."""
    return _return_claims(db, _is_orphaned(db))


def _is_orphaned(db: Connection) -> ColumnElement[bool]:
    holders = select(cases.c.claimed_by, cases.c.region).where(cases.c.state == CaseState.CLAIMED)
    staff = {account.id: account for account in list_accounts(db)}
    return or_(
        false(),
        *(
            and_(cases.c.claimed_by == holder, cases.c.region == region)
            for holder, region in db.execute(holders.distinct())
            if holder not in staff or not staff[holder].may_counsel(region)
        ),
    )


def _return_claims(db: Connection, condition: ColumnElement[bool]) -> int:
    stale = select(cases).where(cases.c.state == CaseState.CLAIMED, condition)
    returned = []
    for seen in fetch_cases(db, stale.order_by(cases.c.conversation_id)):
        lock_conversation(db, seen.conversation_id)
        for case in fetch_cases(db, stale.where(cases.c.id == seen.id)):
            returned.append(_return_to_queue(db, case))
    return len(returned)


def _give_to(db: Connection, case: Case, account: Account) -> Case:
    if case.claimed_by != account.id:
        tell_newcomer(db, case, Event.COUNSELOR_JOINED, account.id)
    return change_case(db, case, state=CaseState.CLAIMED, claimed_by=account.id, touched_at=now(db))


def _return_to_queue(db: Connection, case: Case) -> Case:
    tell_newcomer(db, case, Event.RETURNED_TO_QUEUE)
    waiting_since = case.waiting_since or now(db)
    case = change_case(
        db, case, state=CaseState.WAITING, claimed_by=None, waiting_since=waiting_since
    )
    if case.priority is not Priority.NORMAL:
        call_staff(db, case)
    return case


def _unclosed(case: Case) -> Case:
    if case.state is CaseState.CLOSED:
        raise ConflictError("This case has been closed; reopen it to go on.")
    return case


def own_or_waiting(case: Case, account: Account) -> Case:
    if _unclosed(case).state is CaseState.CLAIMED and case.claimed_by != account.id:
        raise ConflictError("A colleague has claimed this case; see who has it.")
    return case


def _audit(db: Connection, account: Account, action: str, case: Case) -> None:
    record_action(db, account.id, action, case_id=case.id, region=case.region)

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from datetime import timedelta

import pytest
from sqlalchemy import insert
from sqlalchemy.exc import IntegrityError

from omos.counselor_handoff import desk
from omos.counselor_handoff.cases import Ending
from omos.store.database import ConflictError, NotFoundError
from omos.store.tables.cases import cases
from tests.support.chat import add_account, counselor_says
from tests.support.stages import ANSWERED, OTHER_REGION, UNANSWERED


@pytest.fixture
def case(newcomer, work, database):
    newcomer.send(UNANSWERED)
    work()
    return newcomer.case(database)


@pytest.fixture
def ada(database):
    return add_account(database)


def test_of_several_counselors_one_gets_the_case(database, case):
    def wins(account):
        try:
            with database.writing() as db:
                return bool(desk.claim(db, case.id, account))
        except ConflictError:
            return False

    team = [add_account(database, f"Counselor{number}") for number in range(6)]
    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(wins, team)) == 1


def test_a_reply_reaches_the_chat_once_with_its_name_and_original(newcomer, database, case, ada):
    for _ in range(2):
        counselor_says(database, case, ada, "120 euros.", german="120 Euro.", client_id="r1")

    state = newcomer.read(after=2)
    joined, reply = state["messages"]
    assert (joined["event"], state["handoff"]["counselor_name"]) == ("counselor_joined", "Ada")
    assert (reply["text"], reply["original"]) == ("120 euros.", "120 Euro.")


@pytest.mark.parametrize("outsider", [{"role": "editor"}, {"regions": (OTHER_REGION,)}])
def test_editors_and_other_regions_cannot_reach_a_case(database, case, outsider):
    with pytest.raises(NotFoundError):
        counselor_says(database, case, add_account(database, **outsider), "Hallo")


def test_after_reassigning_only_the_colleague_can_reply(database, case, ada):
    ben = add_account(database, "Ben")
    with database.writing() as db:
        desk.reassign(db, case.id, ada, ben)

    assert counselor_says(database, case, ben, "Hallo").account_id == ben.id
    with pytest.raises(ConflictError):
        counselor_says(database, case, ada, "Hallo")


def test_further_messages_do_not_reset_the_waiting_clock(newcomer, work, database, clock, case):
    clock.advance(hours=1)
    newcomer.send(UNANSWERED)
    work()

    assert newcomer.case(database) == case


@pytest.mark.parametrize(
    ("ending", "state"), [(Ending.RESOLVED, "waiting"), (Ending.HANDED_BACK, "closed")]
)
def test_a_new_message_reopens_a_resolved_case_only(
    newcomer, work, database, case, ada, ending, state
):
    reply = counselor_says(database, case, ada, "120 Euro.")
    with database.writing() as db:
        desk.close(db, case.id, ada, ending, seen=reply.sequence)

    newcomer.send(ANSWERED)
    work()

    assert (newcomer.case(database).id, newcomer.case(database).state) == (case.id, state)
    assert newcomer.outcomes()[-1] == "answer"


def test_a_case_cannot_be_closed_over_an_unread_message(newcomer, database, case, ada):
    reply = counselor_says(database, case, ada, "120 Euro.")
    newcomer.send("Und für drei Hunde?")

    with pytest.raises(ConflictError, match="new message"), database.writing() as db:
        desk.close(db, case.id, ada, Ending.RESOLVED, seen=reply.sequence)


def test_a_claim_lapses_once_the_newcomer_has_waited_too_long(newcomer, database, clock, case, ada):
    def state_after(**span):
        clock.advance(**span)
        with database.writing() as db:
            desk.return_stale_claims(db, timedelta(minutes=30))
        return newcomer.case(database).state

    counselor_says(database, case, ada, "120 Euro.")
    assert state_after(hours=5) == "claimed"
    newcomer.send("Und für drei Hunde?")
    assert state_after(minutes=29) == "claimed"
    assert state_after(minutes=1) == "waiting"
    counselor_says(database, case, ada, "180 Euro.")
    assert state_after(days=4) == "waiting"


def test_the_database_refuses_a_second_open_case(database, case):
    with pytest.raises(IntegrityError), database.writing() as db:
        db.execute(insert(cases), asdict(case) | {"id": 99})

"""What a newcomer is told about a person, and about when they answer."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from omos.counselor_handoff.desk import return_stale_claims
from omos.domain import InputError
from omos.regions.opening_hours import read_days
from omos.regions.region_settings import RegionSettings
from omos.staff import administration
from omos.staff.accounts import Profile, Role, update_account
from tests.support.chat import Newcomer, add_account, counselor_says
from tests.support.stages import OTHER_REGION, PLAIN_EMERGENCY, REGION, UNANSWERED

PROMISE = "passed your message"


@pytest.mark.parametrize("text", [UNANSWERED, PLAIN_EMERGENCY, None])
def test_a_case_always_opens_but_a_person_is_promised_only_where_one_can_answer(
    client, database, work, text
):
    def ask():
        newcomer = Newcomer.start(client, language="en")
        newcomer.send(text) if text else newcomer.request("POST", "/handoff")
        work()
        view = newcomer.read()
        assert view["handoff"]["state"] == "waiting"
        said = view["messages"][-1]["text"]
        return view["handoff"]["staffed"], PROMISE in said or "weitergegeben" in said

    add_account(database, "Editor", "editor")
    add_account(database, "Elsewhere", regions=(OTHER_REGION,))
    gone = add_account(database, "Gone")
    invited = Profile(email="new@example.org", name="New", role=Role.COUNSELOR, regions=(REGION,))
    with database.writing() as db:
        update_account(db, gone.id, replace(gone, active=False))
        administration.invite(db, None, invited, "no password", "token")
    assert ask() == (False, False)

    add_account(database)
    assert ask() == (True, True)


@pytest.mark.parametrize(
    ("day", "state", "is_open"),
    [
        ("2026-04-02", None, True),
        ("2026-04-03", None, False),  # Good Friday, everywhere.
        ("2026-01-06", "BY", False),  # Epiphany, in three states.
        ("2026-01-06", "nw", True),
        ("2026-01-06", None, None),
        ("2025-08-08", "Augsburg", False),
        ("2025-08-08", "Bayern", True),
        ("2025-08-15", "BY", None),  # Only in its Catholic towns.
    ],
)
def test_the_desk_is_closed_on_the_public_holidays_of_its_state(day, state, is_open):
    settings = RegionSettings().changed(opening_hours=read_days("mon-fri 9-17"), state=state)

    assert settings.is_open(datetime.fromisoformat(f"{day}T10:00").replace(tzinfo=UTC)) is is_open


def test_an_unknown_state_is_refused():
    with pytest.raises(InputError, match="such as BY"):
        RegionSettings().changed(state="Tirol")


def test_a_disabled_counselor_is_not_said_to_be_answering(newcomer, database):
    newcomer.request("POST", "/handoff")
    ada = add_account(database)
    counselor_says(database, newcomer.case(database), ada, "Guten Tag")

    def state_after_a_sweep():
        with database.writing() as db:
            return_stale_claims(db, timedelta(minutes=30))
        return newcomer.read()["handoff"]["state"]

    assert state_after_a_sweep() == "claimed"
    with database.writing() as db:
        update_account(db, ada.id, replace(ada, active=False))
    assert state_after_a_sweep() == "waiting"

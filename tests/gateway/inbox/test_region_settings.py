from datetime import datetime

import pytest

from omos.staff.audit import record_action
from tests.support.chat import API, add_account
from tests.support.checklist import faults_on
from tests.support.desk import Staff, document_of, text_of
from tests.support.stages import OTHER_REGION, PLAIN_EMERGENCY, REGION, UNANSWERED

PATH = f"/regions/{REGION}"


@pytest.fixture
def admin(client):
    return Staff.signed_in(client, "Alma", "admin")


def test_saved_settings_reach_the_chat_but_the_staffs_addresses_do_not(client, admin, newcomer):
    admin.post(
        PATH,
        name="Stadt Muster",
        privacy_url="https://example.org/datenschutz",
        handoff="offered",
        mon="9-12 Uhr und 14.30 – 16:00",
        women="0821 123456",
        notify_emails="team@example.org;\r\nlead@example.org",
    )

    region = client.get(f"{API}{PATH}")
    assert (region.json()["name"], region.json()["open_now"]) == ("Stadt Muster", True)
    assert "team@" not in region.text
    newcomer.send(PLAIN_EMERGENCY)
    assert "0821 123456" in [each["number"] for each in newcomer.replies()[0]["reply"]["numbers"]]
    form = document_of(admin.get(PATH))
    assert form.get_element_by_id("mon").value == "09:00-12:00, 14:30-16:00"
    assert form.get_element_by_id("notify_emails").value == "team@example.org\nlead@example.org"


def test_the_box_for_files_can_be_emptied_and_ticked(client, admin):
    def takes_files():
        return client.get(f"{API}{PATH}").json()["attachments"] is not None

    assert admin.form(PATH, "attachments").values["attachments"] == "on"
    admin.form(PATH, "attachments").send(attachments="")
    admin.form(PATH, "attachments").send(name="Muster")
    assert not takes_files()
    admin.form(PATH, "attachments").send(attachments=["", "on"])
    assert takes_files()


@pytest.mark.parametrize(
    ("field", "value", "remedy"),
    [
        ("privacy_url", "javascript:alert(1)", "https://example.org"),
        ("tue", "12-9", "earlier time first"),
        ("tue", "9-25", "earlier time first"),
        ("police", "call me", "in digits"),
        ("notify_emails", "team@example.org\nBcc: x@example.org", "name@example.org"),
        ("name", "Muster\nstadt", "printable"),
    ],
)
def test_a_wrong_value_saves_nothing_and_loses_nothing(client, admin, field, value, remedy):
    refusal = admin.post(PATH, handoff="off", mon="9-12", **{field: value})

    assert refusal.status_code == 422
    assert remedy in document_of(refusal).xpath("string(//*[@role='alert'])")
    assert document_of(refusal).get_element_by_id("mon").value == "9-12"
    assert client.get(f"{API}{PATH}").json()["handoff"] == "automatic"


def test_every_wrong_field_is_pointed_at_and_the_first_has_the_focus(admin):
    wrong = {"privacy_url": "amt", "tue": "9-5", "fri": "1-2,3-4,5-6,7-8,9-10", "women": "anrufen"}

    refusal = admin.post(PATH, mon="9-12", police="0821 110", notify_emails="team@", **wrong)

    fields = ["privacy_url", "tue", "fri", "notify_emails", "women"]
    page = document_of(refusal)
    assert list(faults_on(refusal)) == fields
    assert "9-17" in faults_on(refusal)["tue"]
    assert page.xpath("//*[@role='alert']//a/@href") == [f"#{name}" for name in fields]
    assert page.xpath("//*[@autofocus]/@name") == ["privacy_url"]


@pytest.mark.parametrize(
    ("moment", "is_open"),
    [
        ("2026-03-08T21:59+01:00", False),
        ("2026-03-08T22:00+01:00", True),
        ("2026-03-08T23:59:30+01:00", True),
        ("2026-03-09T01:59+01:00", True),
        ("2026-03-09T02:00+01:00", False),
        ("2026-03-08T01:00+01:00", False),
        ("2026-03-10T23:59:30+01:00", True),
        ("2026-03-11T23:30+01:00", True),
        ("2026-03-12T00:00+01:00", False),
        # Easter Sunday is no public holiday in Bavaria, but the Monday is.
        ("2026-04-05T23:00+02:00", True),
        ("2026-04-06T01:00+02:00", None),
    ],
)
def test_hours_go_past_midnight_and_past_the_end_of_the_week(client, admin, clock, moment, is_open):
    admin.post(PATH, sun="22-2", tue="18-24", wed="10:00-00:00", state="BY")
    assert document_of(admin.get(PATH)).get_element_by_id("sun").value == "22:00-02:00"

    clock.time = datetime.fromisoformat(moment)

    assert client.get(f"{API}{PATH}").json()["open_now"] is is_open


def test_the_trail_shows_who_opened_which_case(client, admin, newcomer, work, database):
    newcomer.send(UNANSWERED)
    work()
    case = newcomer.case(database)
    Staff.signed_in(client).get(f"/cases/{case.id}")
    admin.post(PATH, handoff="off")

    assert f"Viewed the case #{case.id} Ada Musterstadt" in admin.text("/audit")
    assert "Changed the settings Alma" in admin.text("/audit")
    assert "Changed the settings" not in admin.text("/audit", case=f"#{case.id}")
    assert "Hundesteuer" not in admin.text("/audit")


def test_the_trail_keeps_to_the_admins_regions(client, admin, database):
    stranger = Staff.signed_in(client, "Stranger", "admin", (OTHER_REGION,))
    stranger.post(f"/regions/{OTHER_REGION}")
    stranger.post(f"/accounts/{stranger.account.id}/sign-out")

    assert "Stranger" not in admin.text("/audit", member=stranger.account.id)
    assert admin.get("/audit", region=OTHER_REGION).status_code == 404
    assert "Signed an account out · Stranger" in Staff.signed_in(
        client, "Head", "admin", None
    ).text("/audit")


def test_the_trail_pages_back_without_a_gap(admin, database):
    ada = add_account(database)
    with database.writing() as db:
        for case_id in range(1, 61):
            record_action(db, ada.id, "opened", case_id=case_id, region=REGION)

    first = admin.get("/audit", member=ada.id)
    second = admin.get("/audit" + document_of(first).xpath("string(//a[@rel='next']/@href)"))

    shown = [word for page in (first, second) for word in text_of(page).split() if word[0] == "#"]
    assert shown == [f"#{case_id}" for case_id in range(60, 0, -1)]

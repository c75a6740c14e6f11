import pytest

from omos.staff.accounts import get_account
from tests.support.chat import add_account
from tests.support.desk import PASSWORD, Staff, document_of, text_of
from tests.support.stages import OTHER_REGION, REGION

CEM = {"name": "Cem", "email": "cem@example.org", "role": "counselor", "regions": REGION}
NEW_PASSWORD = {"password": PASSWORD, "repeated": PASSWORD}


@pytest.fixture
def admin(client):
    return Staff.signed_in(client, "Alma", "admin")


def link_in(response):
    return document_of(response).get_element_by_id("password-link").text.split("/inbox")[1]


def form_of(account, **changes):
    scope = {"regions": list(account.regions)} if account.regions else {"everywhere": "on"}
    return {"name": account.name, "email": account.email, "role": account.role} | scope | changes


def test_an_invitation_lets_one_person_choose_a_password_once(client, admin):
    link = link_in(admin.post("/accounts/new", **CEM))
    assert "Invited" in admin.text("/accounts")
    cem = Staff(client)

    assert cem.post(link, password="short", repeated="short").status_code == 422
    assert cem.post(link, **NEW_PASSWORD).status_code == 303

    assert "cem@example.org" in cem.text("/me")
    assert Staff(client).post(link, **NEW_PASSWORD).status_code == 404
    assert Staff(client).post("/sign-in", email=CEM["email"], password=PASSWORD).status_code == 303
    assert "Invited" not in admin.text("/accounts")


def test_a_link_ends_with_its_successor_and_after_three_days(client, admin, database, clock):
    path = f"/accounts/{add_account(database).id}/link"
    first, second = link_in(admin.post(path)), link_in(admin.post(path))
    visitor = Staff(client)

    clock.advance(days=3, seconds=-1)
    assert (visitor.get(first).status_code, visitor.get(second).status_code) == (404, 200)
    clock.advance(seconds=1)
    assert visitor.get(second).status_code == 404


def test_a_reset_signs_the_old_devices_out_only_when_it_is_used(client, admin):
    ada = Staff.signed_in(client)
    link = link_in(admin.post(f"/accounts/{ada.account.id}/link"))
    assert ada.get("/me").status_code == 200

    Staff(client).post(link, **NEW_PASSWORD)

    assert ada.get("/me").status_code == 303


@pytest.mark.parametrize("reach", [{"everywhere": "on"}, {"regions": [REGION, OTHER_REGION]}])
def test_an_admin_raises_nobody_above_their_own_regions(admin, database, reach):
    ada = add_account(database)

    assert admin.post("/accounts/new", **CEM | reach).status_code == 422
    for account in (ada, admin.account):
        assert admin.post(f"/accounts/{account.id}", **form_of(account, **reach)).status_code == 422
        with database.reading() as db:
            assert get_account(db, account.id) == account


@pytest.mark.parametrize("regions", [None, (REGION, OTHER_REGION)])
def test_an_account_with_wider_reach_cannot_be_taken_over(admin, database, regions):
    wider = add_account(database, "Wanda", "counselor", regions)

    assert admin.post(f"/accounts/{wider.id}/link").status_code == 404
    assert "Wanda" not in admin.text("/accounts")


@pytest.mark.parametrize("change", ["promotion", "issuer disabled"])
def test_an_older_link_opens_no_more_than_its_issuer_may(client, admin, database, change):
    ada, head = add_account(database), Staff.signed_in(client, "Head", "admin", None)
    link = link_in(admin.post(f"/accounts/{ada.id}/link"))

    if change == "promotion":
        head.post(f"/accounts/{ada.id}", **form_of(ada, everywhere="on"))
    else:
        head.post(f"/accounts/{admin.account.id}/access", active="false")

    assert Staff(client).get(link).status_code == 404


@pytest.mark.parametrize(("action", "fields"), [("access", {"active": "false"}), ("sign-out", {})])
def test_disabling_and_revoking_hold_at_the_next_request(client, admin, action, fields):
    ada = Staff.signed_in(client)

    admin.post(f"/accounts/{ada.account.id}/{action}", **fields)

    assert ada.get("/me").status_code == 303


def test_the_last_admin_who_can_sign_in_stays(client, database):
    head = Staff.signed_in(client, "Head", "admin", None)
    own = f"/accounts/{head.account.id}"
    add_account(database, "Local", "admin")
    link = link_in(head.post("/accounts/new", **CEM | {"role": "admin", "everywhere": "on"}))

    for refusal in (
        head.post(f"{own}/access", active="false"),
        head.post(own, **form_of(head.account, role="editor")),
        head.post(own, **form_of(head.account, everywhere="false", regions=REGION)),
    ):
        assert refusal.status_code == 409
        assert "last admin" in text_of(refusal)

    Staff(client).post(link, **NEW_PASSWORD)
    assert head.post(f"{own}/access", active="false").status_code == 303


def test_a_refused_form_keeps_what_was_typed_as_text(admin):
    refusal = admin.post("/accounts/new", **CEM | {"name": '"><b>Cem', "regions": []})

    assert "at least one region" in text_of(refusal)
    assert document_of(refusal).get_element_by_id("name").value == '"><b>Cem'

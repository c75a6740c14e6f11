import pytest

from omos.gateway.inbox.cookies import VISIT_COOKIE
from omos.staff.accounts import issue_setup_token
from omos.staff.passwords import hash_password
from tests.support.desk import PASSWORD, Staff, document_of, text_of, visit_of


@pytest.fixture(scope="module")
def password_hash():
    return hash_password(PASSWORD)


@pytest.fixture
def ada(client, password_hash):
    return Staff.signed_in(client, password_hash=password_hash)


def is_signed_in(staff):
    return staff.get("/me").status_code == 200


def test_the_printed_link_creates_one_admin_and_signs_them_in(client, database):
    with database.writing() as db:
        link = f"/setup/{issue_setup_token(db)}"
    visitor = Staff(client)
    form = {"name": "Ada", "email": "ada@example.org", "password": PASSWORD}

    assert "Create the first account" in visitor.text(link)
    mistyped = visitor.post(link, **form, repeated="something else entirely")
    assert "passwords differ" in text_of(mistyped)
    assert document_of(mistyped).get_element_by_id("email").value == "ada@example.org"
    assert visitor.post(link, **form, repeated=PASSWORD).status_code == 303
    assert is_signed_in(visitor)
    assert Staff(client).post(link, **form, repeated=PASSWORD).status_code == 404


@pytest.mark.parametrize(
    ("onward", "reached"),
    [("/inbox/me", "/inbox/me"), ("//example.org/inbox/", "/inbox/"), ("", "/inbox/")],
)
def test_signing_in_leads_on_within_the_inbox_only(client, ada, onward, reached):
    page = client.get("/inbox/sign-in", params={"next": onward})
    before = client.cookies[VISIT_COOKIE]
    form = dict(document_of(page).forms[0].fields, email=" ADA@example.org", password=PASSWORD)

    response = client.post("/inbox/sign-in", data=form, follow_redirects=False)

    assert response.headers["location"] == reached
    assert {"HttpOnly", "SameSite=lax", "Path=/inbox/"} <= set(
        response.headers["set-cookie"].split("; ")
    )
    assert client.cookies[VISIT_COOKIE] != before


def test_the_cookie_is_secure_over_https(client):
    assert "Secure" in client.get("https://testserver/inbox/sign-in").headers["set-cookie"]


def test_guessing_is_throttled_until_the_window_ends(client, ada, clock):
    visitor = Staff(client)

    def attempt(password):
        return visitor.post("/sign-in", email="ada@example.org", password=password)

    assert [attempt("wrong").status_code for _ in range(5)] == [401] * 5
    refused = attempt(PASSWORD)
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "900")
    assert "try again in 15 min" in text_of(refused)
    clock.advance(minutes=15)
    assert attempt(PASSWORD).status_code == 303


def test_a_sign_in_ends_by_signing_out_or_with_time(client, database, ada, clock):
    copy = Staff(client, visit=ada.client.cookies[VISIT_COOKIE])
    phone = Staff(client, visit=visit_of(database, ada.account))

    ada.post("/sign-out")

    assert (is_signed_in(copy), is_signed_in(phone)) == (False, True)
    clock.advance(hours=12)
    assert not is_signed_in(phone)


def test_other_devices_can_be_signed_out(client, database, ada):
    phone = Staff(client, visit=visit_of(database, ada.account))
    assert "on 2 devices" in ada.text("/me")

    ada.post("/me/sign-out-others")

    assert (is_signed_in(ada), is_signed_in(phone)) == (True, False)


def test_changing_the_password_needs_the_old_one_and_ends_other_sign_ins(client, database, ada):
    phone = Staff(client, visit=visit_of(database, ada.account))
    new = {"password": "a much longer new one", "repeated": "a much longer new one"}

    assert ada.post("/me/password", current="wrong", **new).status_code == 422
    assert is_signed_in(phone)
    assert ada.post("/me/password", current=PASSWORD, **new).status_code == 303
    assert (is_signed_in(ada), is_signed_in(phone)) == (True, False)
    again = phone.post("/sign-in", email="ada@example.org", password=new["password"])
    assert again.status_code == 303


@pytest.mark.parametrize("path", ["/nowhere", "/sign-out", "/setup/unknown"])
def test_a_wrong_address_gets_a_page_that_leads_on(ada, path):
    response = ada.get(path)

    assert response.status_code in {404, 405}
    assert "Go to the inbox" in text_of(response)

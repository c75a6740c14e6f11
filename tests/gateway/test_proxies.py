from dataclasses import replace

import pytest
from argon2 import PasswordHasher
from fastapi.testclient import TestClient

from omos.domain import InputError
from omos.gateway.app import create_app
from omos.settings import load_settings
from omos.staff import passwords
from tests.support.chat import API, Newcomer, add_account
from tests.support.desk import PASSWORD, document_of
from tests.support.stages import REGION

PROXY = "10.0.0.2"
FORWARDED = {"X-Forwarded-For": "203.0.113.7", "X-Forwarded-Proto": "https"}
FROM_OUR_PAGE = {"Origin": "https://omos.example.org", "Sec-Fetch-Site": "same-origin"}


@pytest.fixture
def gateway(backend, monkeypatch):
    def start(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"OMOS_{name.upper()}", value)
        return create_app(replace(backend, settings=load_settings()))

    return start


def browser(app, headers=None, url="http://omos.example.org"):
    return TestClient(app, url, headers=headers, client=(PROXY, 1), follow_redirects=False)


@pytest.mark.parametrize(
    ("headers", "is_secure"),
    [
        (FORWARDED, True),
        (FORWARDED | {"X-Forwarded-Proto": "http"}, True),
        (FROM_OUR_PAGE, True),
        (FORWARDED | {"Origin": "http://omos.example.org"}, False),
        ({}, False),
    ],
)
def test_cookies_and_links_are_secure_behind_an_unlisted_proxy(gateway, headers, is_secure):
    client = browser(gateway(), headers)

    cookie = client.get("/inbox/sign-in").headers["set-cookie"]
    link = Newcomer.start(client).request("POST", "/transfer").json()["url"]

    assert ("Secure" in cookie) == is_secure
    assert link.startswith(f"{'https' if is_secure else 'http'}://omos.example.org/?")


def test_links_and_redirects_do_not_name_the_host_behind_a_bare_proxy(gateway):
    client = browser(gateway(), FROM_OUR_PAGE, "http://127.0.0.1:8000")

    link = Newcomer.start(client).request("POST", "/transfer").json()["url"]

    assert link.startswith("https://omos.example.org/?")
    assert client.get("/inbox").headers["location"] == "/inbox/"


@pytest.mark.parametrize(
    ("listed", "second", "warnings"), [(PROXY, 201, 0), ("10.9.0.0/16", 429, 1)]
)
def test_only_a_listed_proxy_is_believed(gateway, caplog, listed, second, warnings):
    client = browser(gateway(trusted_proxies=listed, address_requests_per_minute="1"))

    statuses = [
        client.post(
            f"{API}/conversations", json={"region": REGION}, headers={"X-Forwarded-For": address}
        ).status_code
        for address in ("203.0.113.7", "203.0.113.8")
    ]

    assert statuses == [201, second]
    assert caplog.text.count(f"proxy at {PROXY}") == warnings
    assert "203.0.113" not in caplog.text


@pytest.mark.parametrize("value", ["nginx", "*", "10.0.0.1/8"])
def test_a_proxy_is_listed_by_its_address(gateway, value):
    with pytest.raises(InputError, match="OMOS_TRUSTED_PROXIES"):
        gateway(trusted_proxies=value)


def test_an_unlisted_proxy_does_not_pass_for_the_cms(gateway):
    app = gateway(cms_routes="true", cms_routes_addresses="10.0.0.0/8")

    def status(headers):
        return browser(app, headers).post("/translate/detect/", json={"message": "Hi"}).status_code

    assert (status({}), status(FORWARDED)) == (200, 403)


@pytest.fixture
def visitor(gateway, database, monkeypatch):
    """Makes browsers that all come through one unlisted proxy."""
    monkeypatch.setattr(passwords, "_HASHER", PasswordHasher(1, 8, 1))
    monkeypatch.setattr(passwords, "_decoy_hash", lambda: passwords.hash_password("a decoy phrase"))
    add_account(database, "Ada", password_hash=passwords.hash_password(PASSWORD))
    app = gateway()
    return lambda: browser(app, FORWARDED, "https://omos.example.org")


def sign_in(client, password, email="ada@example.org"):
    form = document_of(client.get("/inbox/sign-in")).forms[0].fields
    return client.post(
        "/inbox/sign-in", data=dict(form, email=email, password=password)
    ).status_code


def test_a_strangers_wrong_passwords_lock_nobody_else_out(visitor):
    stranger = visitor()

    assert [sign_in(stranger, "wrong") for _ in range(6)] == [401] * 5 + [429]
    assert [sign_in(stranger, "wrong", f"{n}@example.org") for n in range(200)][-1] == 429

    assert sign_in(visitor(), PASSWORD) == 303


def test_a_guesser_who_drops_cookies_is_stopped_but_not_a_browser_that_signed_in_before(visitor):
    own, forger = visitor(), visitor()
    assert sign_in(own, PASSWORD) == 303
    own.cookies.delete("omos_visit")
    forger.cookies.set("omos_known", f"x{own.cookies['omos_known']}")

    assert [sign_in(visitor(), "wrong") for _ in range(21)] == [401] * 20 + [429]

    assert (sign_in(forger, PASSWORD), sign_in(own, PASSWORD)) == (429, 303)

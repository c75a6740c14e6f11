"""Every route of the inbox against everyone who might ask for it."""

import re
from itertools import count
from types import SimpleNamespace

import pytest
from argon2 import PasswordHasher, profiles
from fastapi.routing import iter_route_contexts

from omos.gateway.inbox.app import create_inbox
from omos.gateway.inbox.cookies import VISIT_COOKIE
from omos.gateway.inbox.forms import form_token
from omos.staff import passwords
from tests.support import desk_routes, region_routes, sheet_routes, workshop_routes
from tests.support.attachments import files_cleaned_once  # noqa: F401
from tests.support.chat import Newcomer, add_account
from tests.support.desk import Staff, text_of, visit_of
from tests.support.desk_routes import PUBLIC, STAFF
from tests.support.stages import OTHER_REGION, REGION

ROUTES = [*desk_routes.ROUTES, *region_routes.ROUTES, *sheet_routes.ROUTES, *workshop_routes.ROUTES]


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    """The matrix makes dozens of passwords, and is not about their strength."""
    monkeypatch.setattr(passwords, "_HASHER", PasswordHasher.from_parameters(profiles.CHEAPEST))


@pytest.fixture
def ask(client, database, backend):
    """Sends the route's request in a new scene, so that no answer depends on an earlier one."""
    backend.closing.set()  # Live streams then end after their first event.
    numbers = count()

    def send(route, role, region=REGION, **forged):
        known_as = "counselor" if role == "anonymous" else role
        member = add_account(database, f"Member{next(numbers)}", known_as, (region,))
        newcomer = Newcomer.start(client)
        newcomer.request("POST", "/handoff")
        case = newcomer.case(database)
        scene = SimpleNamespace(
            client=client, database=database, case=case, newcomer=newcomer, member=member
        )
        prepared = route.prepare(scene) if route.prepare else None
        values = {"case_id": case.id, "region": REGION, **(prepared or {})}
        staff = Staff(client, visit="none" if role == "anonymous" else visit_of(database, member))
        path = route.path.format(**values)
        if route.method == "GET":
            return staff.get(path, **route.form)
        form = {
            name: value.format(**values) if isinstance(value, str) else value
            for name, value in route.form.items()
        }
        return staff.post(path, **form | forged)

    return send


def verdict(response, route):
    to_sign_in = response.headers.get("location", "").startswith("/inbox/sign-in?")
    if response.status_code == (303 if route.method == "GET" else 401) and (
        to_sign_in or route.method != "GET"
    ):
        return "sign in"
    return "served" if response.status_code in {200, 204, 303} else response.status_code


def test_every_route_is_in_the_matrix(backend):
    served = {
        (method, route.path)
        for route in iter_route_contexts(create_inbox(backend).routes)
        for method in route.methods or ["mounted"]
    }

    listed = {(route.method, route.path) for route in ROUTES}
    assert served == listed | {("mounted", "/static/{version}")}


def test_styles_need_no_sign_in(client):
    (address, *_) = re.findall(r"/inbox/static/\w+/inbox.css", client.get("/inbox/sign-in").text)

    assert "immutable" in client.get(address).raise_for_status().headers["Cache-Control"]
    assert client.get(address.replace("inbox.css", "gone.css")).status_code == 404


@pytest.mark.parametrize("route", ROUTES, ids=lambda route: f"{route.method} {route.path}")
def test_a_route_serves_its_roles_in_their_regions_and_nobody_else(ask, route):
    expected = {(role, REGION): 403 for role in STAFF} | {("anonymous", REGION): "sign in"}
    expected |= {(role, REGION): route.verdict for role in route.roles}
    by_default = "{" in route.path and route.roles != PUBLIC
    if by_default if route.regional is None else route.regional:
        expected |= {(role, OTHER_REGION): 404 for role in route.roles}

    assert {asker: verdict(ask(route, *asker), route) for asker in sorted(expected)} == expected
    if route.method == "POST":
        foreign_token = ask(route, "admin", csrf=form_token("someone else's cookie"))
        assert foreign_token.status_code == 403
        assert "out of date" in text_of(foreign_token)


@pytest.mark.parametrize(
    ("has_token", "site", "status"),
    [(True, "same-origin", 303), (True, "same-site", 403), (False, "same-origin", 403)],
)
def test_a_form_needs_its_token_and_our_own_page(client, has_token, site, status):
    staff = Staff.signed_in(client)
    form = {"csrf": form_token(staff.client.cookies[VISIT_COOKIE])} if has_token else {}

    response = staff.client.post("/inbox/sign-out", data=form, headers={"Sec-Fetch-Site": site})

    assert response.status_code == status

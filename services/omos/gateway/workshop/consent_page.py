"""Coming to the workshop, giving consent, and taking it back."""

from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from omos.domain import InputError
from omos.gateway.backend import Backend, ClientAddress, TheBackend
from omos.gateway.inbox.access import SignedIn, Visitor
from omos.gateway.inbox.cookies import set_cookie
from omos.gateway.inbox.forms import Text
from omos.gateway.inbox.pages import ThePages
from omos.gateway.inbox.region_names import region_names
from omos.gateway.inbox.submissions import TheSubmission
from omos.gateway.workshop.bench import (
    VOLUNTEER_COOKIE,
    TheBench,
    name_of,
    workshop_address,
    workshop_regions,
)
from omos.staff.accounts import Role
from omos.store.rate_limits import RateLimit
from omos.workshop import participants
from omos.workshop.invitations import Invitation, open_invitation

INVITATION_PATH = "/inbox/invitation/{token}"

# A whole class may join from one room.
_JOININGS = RateLimit("volunteers", 100, timedelta(hours=1))
_COOKIE_LIFETIME = timedelta(days=365)

Checkbox = Annotated[bool, Form()]

router = APIRouter()


@router.get("/workshop")
def workshop_page(account: SignedIn, backend: TheBackend, pages: ThePages) -> Response:
    names = region_names(backend, filter(account.serves, workshop_regions(backend)))
    first_page = "quiz" if account.role is Role.COUNSELOR else "questions"
    links = [(workshop_address(region, first_page), name) for region, name in names.items()]
    if len(links) == 1:
        return pages.redirect(links[0][0])
    return pages.render("workshop/regions.html", links=links)


@router.get("/invitation/{token}")
def invitation_page(
    token: str, request: Request, account: Visitor, backend: TheBackend, pages: ThePages
) -> Response:
    with backend.database.reading() as db:
        invitation = open_invitation(db, token)
        device = request.cookies.get(VOLUNTEER_COOKIE, "")
        known = participants.find_volunteer(db, invitation.region, device)
    if (known and not known.shut_out) or (account and account.serves(invitation.region)):
        return pages.redirect(workshop_address(invitation.region, "annotate"))
    form = _invitation_form(backend, invitation, known.name if known else "")
    return pages.render("workshop/invitation.html", **form)


@router.post("/invitation/{token}")
def accept_invitation(
    token: str,
    request: Request,
    address: ClientAddress,
    submission: TheSubmission,
    backend: TheBackend,
    pages: ThePages,
    nickname: Text = "",
    consent: Checkbox = False,
) -> Response:
    device = request.cookies.get(VOLUNTEER_COOKIE) or submission.token
    try:
        with backend.database.writing() as db:
            invitation = open_invitation(db, token)
            _require(consent)
            _JOININGS.spend(db, address)
            participants.admit_volunteer(db, invitation, device, nickname)
    except InputError as error:
        form = _invitation_form(backend, invitation, nickname)
        return pages.refuse("workshop/invitation.html", error, here=request.url.path, **form)
    response = pages.redirect(workshop_address(invitation.region, "annotate"))
    set_cookie(request, response, VOLUNTEER_COOKIE, device, _COOKIE_LIFETIME)
    return response


@router.get("/workshop/{region}/me")
def own_page(bench: TheBench) -> Response:
    return bench.show("me", nickname="")


@router.post("/workshop/{region}/me")
def join_as_member(bench: TheBench, nickname: Text = "", consent: Checkbox = False) -> Response:
    try:
        _require(consent)
        if bench.member:
            with bench.database.writing() as db:
                participants.admit_member(db, bench.region, bench.member.id, nickname)
    except InputError as error:
        return bench.show("me", error, nickname=nickname)
    return bench.go_to("annotate" if bench.may_edit else "quiz")


@router.post("/workshop/{region}/me/erase")
def erase_own_work(bench: TheBench) -> Response:
    if bench.participant:
        participants.erase_participant(bench.database, bench.region, bench.participant.id)
    if bench.member:
        return bench.go_to("me", bench.pages.gettext("Your contributions are deleted."))
    return bench.show("farewell", here=bench.address("me"))


def _require(consent: bool) -> None:
    if not consent:
        raise InputError("To take part, tick the box to give your consent.")


def _invitation_form(backend: Backend, invitation: Invitation, nickname: str) -> dict[str, object]:
    return {
        "region_name": name_of(backend, invitation.region),
        "retention_days": backend.settings.retention_days,
        "nickname": nickname,
    }

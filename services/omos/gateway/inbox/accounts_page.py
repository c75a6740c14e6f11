"""An admin's pages for the staff's accounts, and the page behind a password link."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response

from omos.counselor_handoff import administration, sign_ins
from omos.counselor_handoff.accounts import Account, Profile, Role
from omos.domain import InputError
from omos.gateway.backend import Backend, TheBackend
from omos.gateway.inbox.access import Admin, RowId, regions_of
from omos.gateway.inbox.cookies import ROOT
from omos.gateway.inbox.forms import Text
from omos.gateway.inbox.pages import Pages, ThePages
from omos.gateway.inbox.places import public_address, region_names
from omos.gateway.inbox.signing_in import confirmed_password, signed_in
from omos.store.database import ConflictError

_FORM = "region/account.html"

router = APIRouter()


def _profile(
    name: Text = "",
    email: Text = "",
    role: Annotated[Role, Form()] = Role.COUNSELOR,
    regions: Annotated[list[str] | None, Form()] = None,
    everywhere: Annotated[bool, Form()] = False,
) -> Profile:
    scope = None if everywhere else tuple(regions or ())
    return Profile(name=name, email=email, role=role, regions=scope)


TypedProfile = Annotated[Profile, Depends(_profile)]


@router.get("/accounts")
def accounts_page(admin: Admin, backend: TheBackend, pages: ThePages) -> Response:
    with backend.database.reading() as db:
        members = administration.managed_accounts(db, admin)
    names = region_names(backend, {region for each in members for region in each.regions or ()})
    return pages.render("region/accounts.html", members=members, region_names=names)


@router.get("/accounts/new")
def invitation_page(admin: Admin, backend: TheBackend, pages: ThePages) -> Response:
    regions = tuple(regions_of(admin, backend))
    blank = Profile(
        name="", email="", role=Role.COUNSELOR, regions=regions if len(regions) == 1 else ()
    )
    return pages.render(_FORM, **_form(backend, admin, None, blank))


@router.post("/accounts/new")
def invite(
    admin: Admin, profile: TypedProfile, request: Request, backend: TheBackend, pages: ThePages
) -> Response:
    try:
        _check_regions(backend, admin, None, profile)
        member, token = administration.invite(backend.database, admin, profile)
    except (InputError, ConflictError) as error:
        return pages.refuse(_FORM, error, **_form(backend, admin, None, profile))
    return _link_page(request, pages, member, token)


@router.get("/accounts/{account_id}")
def account_page(account_id: RowId, admin: Admin, backend: TheBackend, pages: ThePages) -> Response:
    member = _member(backend, admin, account_id)
    return pages.render(_FORM, **_form(backend, admin, member, member))


@router.post("/accounts/{account_id}")
def change_account(
    account_id: RowId, admin: Admin, profile: TypedProfile, backend: TheBackend, pages: ThePages
) -> Response:
    member = _member(backend, admin, account_id)
    return _change(backend, pages, admin, member, replace(profile, active=member.active))


@router.post("/accounts/{account_id}/access")
def switch_account(
    account_id: RowId,
    admin: Admin,
    active: Annotated[bool, Form()],
    backend: TheBackend,
    pages: ThePages,
) -> Response:
    member = _member(backend, admin, account_id)
    return _change(backend, pages, admin, member, replace(member, active=active))


@router.post("/accounts/{account_id}/link")
def issue_password_link(
    account_id: RowId, admin: Admin, request: Request, backend: TheBackend, pages: ThePages
) -> Response:
    with backend.database.writing() as db:
        token = administration.issue_password_link(db, admin, account_id)
    return _link_page(request, pages, _member(backend, admin, account_id), token)


@router.post("/accounts/{account_id}/sign-out")
def revoke_sign_ins(
    account_id: RowId, admin: Admin, backend: TheBackend, pages: ThePages
) -> Response:
    with backend.database.writing() as db:
        administration.revoke_sign_ins(db, admin, account_id)
    notice = pages.gettext("The account is signed out on every device.")
    return pages.redirect(f"/inbox/accounts/{account_id}", notice)


@router.get("/password/{token}")
def password_page(token: str, backend: TheBackend, pages: ThePages) -> Response:
    return pages.render("region/password.html", member=_owner_of_link(backend, token))


@router.post("/password/{token}")
def choose_password(
    token: str,
    request: Request,
    backend: TheBackend,
    pages: ThePages,
    password: Text = "",
    repeated: Text = "",
) -> Response:
    # Before the hash, which a stranger must not be able to make us compute.
    member = _owner_of_link(backend, token)
    try:
        password_hash = confirmed_password(password, repeated)
    except InputError as error:
        return pages.refuse("region/password.html", error, member=member)
    with backend.database.writing() as db:
        visit = sign_ins.start_sign_in(
            db, administration.use_password_link(db, token, password_hash)
        )
    return signed_in(request, pages.redirect(ROOT, pages.gettext("Your password is set.")), visit)


def _change(
    backend: Backend, pages: Pages, admin: Account, member: Account, profile: Profile
) -> Response:
    try:
        _check_regions(backend, admin, member, profile)
        with backend.database.writing() as db:
            changed = administration.change_account(db, admin, member.id, profile)
    except (InputError, ConflictError) as error:
        return pages.refuse(_FORM, error, **_form(backend, admin, member, profile))
    stepped_down = changed.id == admin.id and changed.role is not Role.ADMIN
    notice = pages.gettext("The account is saved.")
    return pages.redirect(ROOT if stepped_down else "/inbox/accounts", notice)


def _choices(backend: Backend, admin: Account, member: Account | None) -> set[str]:
    """A region that is not served just now must not be lost by saving the form."""
    return {*regions_of(admin, backend), *(member.regions or () if member else ())}


def _check_regions(
    backend: Backend, admin: Account, member: Account | None, profile: Profile
) -> None:
    if not _choices(backend, admin, member).issuperset(profile.regions or ()):
        raise InputError("You can give access to your own regions only.")


def _form(
    backend: Backend, admin: Account, member: Account | None, profile: Profile
) -> dict[str, object]:
    choices = region_names(backend, _choices(backend, admin, member))
    return {"member": member, "profile": profile, "region_names": choices}


def _member(backend: Backend, admin: Account, account_id: int) -> Account:
    with backend.database.reading() as db:
        return administration.managed_account(db, admin, account_id)


def _owner_of_link(backend: Backend, token: str) -> Account:
    with backend.database.reading() as db:
        return administration.account_of_link(db, token)


def _link_page(request: Request, pages: Pages, member: Account, token: str) -> Response:
    link = public_address(request, administration.PASSWORD_PATH.format(token=token))
    days = administration.PASSWORD_LINK_LIFETIME.days
    return pages.render("region/link.html", member=member, password_link=link, days=days)

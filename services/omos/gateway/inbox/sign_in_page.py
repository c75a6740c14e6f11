"""The first account, signing in and out, and one's own password and language."""

from datetime import timedelta
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Request, Response

from omos.domain import InputError
from omos.gateway.backend import Backend, ClientAddress, TheBackend
from omos.gateway.errors import UnauthorizedError
from omos.gateway.inbox import cookies
from omos.gateway.inbox.access import SignedIn, Visitor
from omos.gateway.inbox.forms import Text
from omos.gateway.inbox.pages import ThePages
from omos.staff import accounts, sign_ins
from omos.staff.passwords import PasswordHash, hash_password
from omos.staff.sign_in_limits import Guest
from omos.store.database import NotFoundError
from omos.store.rate_limits import RateLimitedError

_LANGUAGE_LIFETIME = timedelta(days=365)
_MARK_LIFETIME = timedelta(days=90)

router = APIRouter()


@router.get("/setup/{token}")
def setup_page(token: str, backend: TheBackend, pages: ThePages) -> Response:
    _check_setup_link(backend, token)
    return pages.render("setup.html", name="", email="")


@router.post("/setup/{token}")
def create_first_account(
    token: str,
    request: Request,
    backend: TheBackend,
    pages: ThePages,
    name: Text = "",
    email: Text = "",
    password: Text = "",
    repeated: Text = "",
) -> Response:
    # Before the hash, which a stranger must not be able to make us compute.
    _check_setup_link(backend, token)
    try:
        password_hash = confirmed_password(password, repeated)
        with backend.database.writing() as db:
            account = accounts.create_first_account(
                db, token, email=email, name=name, password_hash=password_hash
            )
            visit = sign_ins.start_sign_in(db, account)
    except InputError as error:
        return pages.refuse("setup.html", error, name=name, email=email)
    response = pages.redirect(cookies.ROOT, pages.gettext("Your account is ready. Welcome!"))
    return signed_in(request, response, visit)


@router.get("/sign-in")
def sign_in_page(
    account: Visitor, pages: ThePages, onward: Annotated[str, Query(alias="next")] = ""
) -> Response:
    if account:
        return pages.redirect(onward)
    return pages.render("sign_in.html", email="", onward=onward)


@router.post("/sign-in")
def sign_in(
    request: Request,
    backend: TheBackend,
    pages: ThePages,
    address: ClientAddress,
    email: Text = "",
    password: Text = "",
    onward: Annotated[str, Form(alias="next")] = "",
) -> Response:
    mark = request.cookies.get(cookies.MARK_COOKIE, "")
    guest = Guest(address, request.cookies[cookies.VISIT_COOKIE], mark)
    try:
        visit = sign_ins.sign_in(backend.database, email, password, guest)
        if visit is None:
            raise UnauthorizedError("The e-mail address or the password is wrong; try again.")
    except (UnauthorizedError, RateLimitedError) as error:
        return pages.refuse("sign_in.html", error, email=email, onward=onward)
    _end_visit(request, backend)
    return signed_in(request, pages.redirect(onward), visit)


@router.post("/sign-out")
def sign_out(request: Request, backend: TheBackend, pages: ThePages) -> Response:
    _end_visit(request, backend)
    response = pages.redirect("/inbox/sign-in", pages.gettext("You are signed out."))
    cookies.drop_cookie(request, response, cookies.VISIT_COOKIE)
    return response


@router.post("/language")
def choose_language(
    request: Request,
    pages: ThePages,
    language: Annotated[Literal["de", "en"], Form()],
    onward: Annotated[str, Form(alias="next")] = "",
) -> Response:
    response = pages.redirect(onward)
    cookies.set_cookie(request, response, cookies.LANGUAGE_COOKIE, language, _LANGUAGE_LIFETIME)
    return response


@router.get("/me")
def own_account_page(account: SignedIn, backend: TheBackend, pages: ThePages) -> Response:
    return pages.render("me.html", sign_ins=_count_sign_ins(backend, account))


@router.post("/me/password")
def change_own_password(
    account: SignedIn,
    request: Request,
    backend: TheBackend,
    pages: ThePages,
    current: Text = "",
    password: Text = "",
    repeated: Text = "",
) -> Response:
    try:
        sign_ins.confirm_identity(backend.database, account, current)
        password_hash = confirmed_password(password, repeated)
    except (InputError, RateLimitedError) as error:
        return pages.refuse("me.html", error, sign_ins=_count_sign_ins(backend, account))
    with backend.database.writing() as db:
        visit = sign_ins.change_password(db, account, password_hash)
    notice = pages.gettext("Your password is changed, and your other devices are signed out.")
    return signed_in(request, pages.redirect("/inbox/me", notice), visit)


@router.post("/me/sign-out-others")
def sign_out_other_devices(
    account: SignedIn, request: Request, backend: TheBackend, pages: ThePages
) -> Response:
    with backend.database.writing() as db:
        sign_ins.sign_out_others(db, account, request.cookies[cookies.VISIT_COOKIE])
    return pages.redirect("/inbox/me", pages.gettext("Your other devices are signed out."))


def confirmed_password(password: str, repeated: str) -> PasswordHash:
    if password != repeated:
        raise InputError("The two passwords differ; type both again.")
    return hash_password(password)


def signed_in(request: Request, response: Response, visit: str) -> Response:
    """The token is always a new one, so a value planted before the sign-in opens nothing."""
    cookies.set_cookie(request, response, cookies.VISIT_COOKIE, visit)
    with request.app.state.backend.database.reading() as db:
        mark = sign_ins.browser_mark(db, visit)
    cookies.set_cookie(request, response, cookies.MARK_COOKIE, mark, _MARK_LIFETIME)
    return response


def _check_setup_link(backend: Backend, token: str) -> None:
    with backend.database.reading() as db:
        if not accounts.setup_token_is_valid(db, token):
            raise NotFoundError(
                "This link is used up or too old; sign in, or restart OMoS for another."
            )


def _end_visit(request: Request, backend: Backend) -> None:
    with backend.database.writing() as db:
        sign_ins.sign_out(db, request.cookies[cookies.VISIT_COOKIE])


def _count_sign_ins(backend: Backend, account: accounts.Account) -> int:
    with backend.database.reading() as db:
        return sign_ins.count_sign_ins(db, account)

"""Who is asking, and whether their role may."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, Path, Request
from sqlalchemy import Connection

from omos.counselor_handoff.queue import alarmed_cases
from omos.domain import OmosError
from omos.gateway.backend import Backend, TheBackend
from omos.gateway.errors import UnauthorizedError
from omos.gateway.inbox.cookies import VISIT_COOKIE
from omos.needs.stored_decisions import own_titles
from omos.regions.deliveries import regions_with_failures
from omos.regions.guide_warnings import guide_warnings
from omos.regions.names import stored_name
from omos.regions.region_settings import needs_second_factor
from omos.staff.accounts import Account, Role
from omos.staff.sign_ins import signed_in_account

# An id in a path. A larger number would overflow the database's column.
RowId = Annotated[int, Path(ge=1, le=2**63 - 1)]


class ForbiddenError(OmosError):
    code = "forbidden"


def current_account(request: Request, backend: TheBackend) -> Account | None:
    """Looked up at each request, so that a revoked sign-in or role ends at once.

    An account that lacks a required second factor counts as none, except where it sets that up.
    """
    with backend.database.reading() as db:
        account = signed_in_account(db, request.cookies.get(VISIT_COOKIE, ""))
        request.state.known_account = account
        if account and owes_second_factor(db, account):
            account = None
        if account and account.role is Role.ADMIN:
            failing = regions_with_failures(db, regions_of(account, backend))
            request.state.unnotified = {region: stored_name(db, region) for region in failing}
        if account and account.role is not Role.COUNSELOR:
            request.state.guide_warnings = guide_warnings(db, regions_of(account, backend))
        if account and account.role is not Role.EDITOR:
            request.state.alarms = alarmed_cases(db, account)
        if account:
            request.state.own_titles = own_titles(db, regions_of(account, backend))
    request.state.account = account
    return account


Visitor = Annotated[Account | None, Depends(current_account)]


def _known(request: Request, _: Visitor) -> Account:
    account: Account | None = request.state.known_account
    if account is None:
        raise UnauthorizedError("Your sign-in has ended; sign in again.")
    return account


def owes_second_factor(db: Connection, account: Account) -> bool:
    return not account.has_second_factor and needs_second_factor(db, account)


def regions_of(account: Account, backend: Backend) -> list[str]:
    """The served regions that the account works for."""
    return sorted(region for region in backend.guides if account.serves(region))


def _having(*roles: Role) -> Callable[[Account | None], Account]:
    def check(account: Visitor) -> Account:
        if account is None:
            raise UnauthorizedError("Your sign-in has ended; sign in again.")
        if account.role not in roles:
            raise ForbiddenError("Your role may not open this page; ask an admin if you need it.")
        return account

    return check


# Signed in, though perhaps without the second factor that a region requires.
Known = Annotated[Account, Depends(_known)]
SignedIn = Annotated[Account, Depends(_having(*Role))]
Counselor = Annotated[Account, Depends(_having(Role.COUNSELOR, Role.ADMIN))]
Editor = Annotated[Account, Depends(_having(Role.EDITOR, Role.ADMIN))]
Admin = Annotated[Account, Depends(_having(Role.ADMIN))]

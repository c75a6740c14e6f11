"""The queue of cases."""

from fastapi import APIRouter, Response

from omos.counselor_handoff.accounts import Role
from omos.gateway.inbox.access import SignedIn
from omos.gateway.inbox.pages import ThePages

router = APIRouter()


@router.get("/")
def start_page(account: SignedIn, pages: ThePages) -> Response:
    return pages.redirect("/inbox/insights" if account.role is Role.EDITOR else "/inbox/me")

"""Who is at a region's workshop, and what its pages share."""

from dataclasses import dataclass
from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, Request, Response

from omos.domain import OmosError
from omos.gateway.backend import Backend, TheBackend
from omos.gateway.errors import UnauthorizedError
from omos.gateway.inbox.access import Editor, Visitor
from omos.gateway.inbox.pages import Pages, ThePages, own_address
from omos.gateway.inbox.region_names import region_names
from omos.staff.accounts import Account
from omos.store.database import Database, NotFoundError
from omos.workshop.participants import Participant, find_member, find_volunteer
from omos.workshop.questions import regions_with_questions

VOLUNTEER_COOKIE = "omos_volunteer"


class NotAdmittedError(Exception):
    """The person has yet to consent, or their invitation is revoked. Their own page says which."""

    def __init__(self, address: str) -> None:
        self.address = address


@dataclass(frozen=True, slots=True, kw_only=True)
class Bench:
    backend: Backend
    pages: Pages
    region: str
    # Where the language switch leads back to, after a form as well.
    here: str
    # None for a volunteer.
    member: Account | None
    # None for a member of staff who has not joined in.
    participant: Participant | None

    @property
    def database(self) -> Database:
        return self.backend.database

    @property
    def can_grade(self) -> bool:
        return self.backend.settings.llm_url is not None

    @property
    def may_edit(self) -> bool:
        return self.member is not None and self.member.may_edit(self.region)

    @property
    def person(self) -> Participant:
        """The participant, if they may work."""
        if self.participant is None or self.participant.shut_out:
            raise NotAdmittedError(self.address("me"))
        return self.participant

    def address(self, page: str) -> str:
        return workshop_address(self.region, page)

    def show(self, name: str, error: OmosError | None = None, /, **context: object) -> Response:
        template = f"workshop/{name}.html"
        region_name = name_of(self.backend, self.region)
        context = {"bench": self, "region_name": region_name, "here": self.here} | context
        if error:
            return self.pages.refuse(template, error, **context)
        return self.pages.render(template, **context)

    def go_to(self, page: str, notice: str | None = None) -> Response:
        return self.pages.redirect(self.address(page), notice)


def workshop_address(region: str, page: str) -> str:
    return f"/inbox/workshop/{quote(region)}/{page}"


def name_of(backend: Backend, region: str) -> str:
    return region_names(backend, [region])[region]


def workshop_regions(backend: Backend) -> set[str]:
    """A region may work on its questions before its guide is served."""
    with backend.database.reading() as db:
        return {*backend.guides, *regions_with_questions(db)}


def _bench(
    region: str, request: Request, account: Visitor, backend: TheBackend, pages: ThePages
) -> Bench:
    member = participant = None
    if region in workshop_regions(backend):
        with backend.database.reading() as db:
            if account and account.serves(region):
                member, participant = account, find_member(db, region, account.id)
            else:
                participant = find_volunteer(db, region, request.cookies.get(VOLUNTEER_COOKIE, ""))
    if member or participant:
        return Bench(
            backend=backend,
            pages=pages,
            region=region,
            here=own_address(request),
            member=member,
            participant=participant,
        )
    if account:
        raise NotFoundError("There is no such region.")
    raise UnauthorizedError("Your sign-in has ended; sign in again.")


TheBench = Annotated[Bench, Depends(_bench)]


def _editors_bench(editor: Editor, bench: TheBench) -> Bench:
    # An editor of another region may be a volunteer here.
    if not editor.may_edit(bench.region):
        raise NotFoundError("There is no such region.")
    return bench


EditorsBench = Annotated[Bench, Depends(_editors_bench)]

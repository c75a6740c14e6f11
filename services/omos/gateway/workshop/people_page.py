"""The editor's page for invitations and participants."""

from fastapi import APIRouter, Request, Response

from omos.domain import InputError
from omos.gateway.inbox.access import RowId
from omos.gateway.inbox.forms import Text
from omos.gateway.inbox.submissions import TheSubmission
from omos.gateway.proxies import public_address
from omos.gateway.workshop.bench import Bench, EditorsBench
from omos.gateway.workshop.consent_page import INVITATION_PATH
from omos.workshop import invitations
from omos.workshop.participants import erase_participant, list_participants

router = APIRouter(prefix="/workshop/{region}/people")


@router.get("")
def people_page(bench: EditorsBench) -> Response:
    return _show(bench)


@router.post("")
def invite(
    request: Request, bench: EditorsBench, submission: TheSubmission, name: Text = ""
) -> Response:
    try:
        with bench.database.writing() as db:
            if submission.is_new(db):
                invitations.invite(db, bench.region, name, submission.token)
    except InputError as error:
        return _show(bench, error)
    return _show(
        bench, link=public_address(request, INVITATION_PATH.format(token=submission.token))
    )


@router.post("/revoke/{invitation_id}")
def revoke(invitation_id: RowId, bench: EditorsBench) -> Response:
    with bench.database.writing() as db:
        invitations.revoke(db, bench.region, invitation_id)
    return bench.go_to("people", bench.pages.gettext("The invitation is revoked."))


@router.post("/erase/{participant_id}")
def erase(participant_id: RowId, bench: EditorsBench) -> Response:
    erase_participant(bench.database, bench.region, participant_id)
    return bench.go_to("people", bench.pages.gettext("The contributions are deleted."))


def _show(bench: Bench, error: InputError | None = None, link: str | None = None) -> Response:
    with bench.database.reading() as db:
        invited = invitations.list_invitations(db, bench.region)
        participants = list_participants(db, bench.region)
    return bench.show(
        "people", error, invitations=invited, participants=participants, new_link=link
    )

"""The audit trail's page."""

import re
from urllib.parse import urlencode

from fastapi import APIRouter, Response

from omos.domain import InputError
from omos.gateway.backend import TheBackend
from omos.gateway.inbox.access import Admin, regions_of
from omos.gateway.inbox.pages import ThePages
from omos.gateway.inbox.region_names import check_region, region_names
from omos.staff.administration import managed_accounts
from omos.staff.audit import PAGE_ENTRIES, TrailFilter, read_trail

router = APIRouter()


@router.get("/audit")
def audit_page(
    admin: Admin,
    backend: TheBackend,
    pages: ThePages,
    region: str = "",
    member: str = "",
    case: str = "",
    before: str = "",
) -> Response:
    if region:
        check_region(admin, backend, region)
    selection = TrailFilter(
        region=region or None, account_id=_id(member), case_id=_id(case), before=_id(before)
    )
    with backend.database.reading() as db:
        entries = read_trail(db, admin, selection)
        members = managed_accounts(db, admin)
    older = None
    if len(entries) == PAGE_ENTRIES:
        older = urlencode(
            {"region": region, "member": member, "case": case, "before": entries[-1].id}
        )
    return pages.render(
        "region/audit.html",
        entries=entries,
        selection=selection,
        older=older,
        members=[(each.id, each.name) for each in members],
        region_names=region_names(backend, regions_of(admin, backend)),
        retention_days=backend.settings.retention_days,
    )


def _id(text: str) -> int | None:
    if match := re.fullmatch(r"\s*#?([0-9]{1,18})?\s*", text):
        return int(match[1]) if match[1] else None
    raise InputError("Give a case by its number, such as 42.")

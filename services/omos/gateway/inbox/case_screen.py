"""A case's page, which every route of a case answers with. It is also their one access check."""

from collections.abc import Callable
from dataclasses import dataclass
from heapq import merge
from operator import attrgetter
from typing import Annotated

from fastapi import Depends, Response
from sqlalchemy import Connection

from omos.counselor_handoff import desk, queue
from omos.counselor_handoff.appointments import appointments_of, upcoming_appointment
from omos.counselor_handoff.cases import Case, latest_case
from omos.counselor_handoff.drafts import FIELDS, Typed, drop_draft, read_draft
from omos.counselor_handoff.german_requests import being_translated, without_german
from omos.counselor_handoff.notes import read_notes
from omos.domain import InputError, OmosError
from omos.gateway.backend import Backend, TheBackend
from omos.gateway.inbox.access import Counselor, RowId
from omos.gateway.inbox.pages import Pages, ThePages
from omos.gateway.inbox.submissions import Submission
from omos.gateway.inbox.template_filters import language_options
from omos.gateway.inbox.versions import Fields, version_of
from omos.language import languages
from omos.language.catalogues import catalogue_languages
from omos.language.languages import GERMAN
from omos.regions.region_settings import get_region_settings
from omos.staff.accounts import Account, list_accounts
from omos.staff.audit import record_opening
from omos.store.conversations import Author, Message, read_messages
from omos.store.database import ConflictError, now

_WAITING_SHOWN = 5


@dataclass(frozen=True, slots=True)
class CaseScreen:
    case: Case
    account: Account
    backend: Backend
    pages: Pages

    @property
    def address(self) -> str:
        return f"/inbox/cases/{self.case.id}"

    def show(self, **extras: object) -> Response:
        return self.pages.render("case.html", **self._context() | extras)

    def refuse(self, error: OmosError, typed: Typed | None = None, **extras: object) -> Response:
        return self.pages.refuse("case.html", error, **self._context(typed) | extras)

    def act(
        self,
        submission: Submission,
        change: Callable[[Connection], object],
        notice: str | None = None,
        *,
        onward: str | None = None,
    ) -> Response:
        """Make the change in one transaction, or show the case as it is now with the reason."""
        try:
            with self.backend.database.writing() as db:
                if submission.is_new(db):
                    case = desk.lock_case(db, self.case.id, self.account)
                    standing = _standing(read_messages(db, case.conversation_id))
                    # First, since its own refusals tell the cause better.
                    change(db)
                    submission.check_version(standing)
        except (InputError, ConflictError) as error:
            return self.refuse(error)
        return self.pages.redirect(onward or self.address, notice)

    def send(
        self, submission: Submission, typed: Typed, store: Callable[[Connection], object]
    ) -> Response:
        """Store what was written. The composer stays in its mode, whatever comes of it."""
        try:
            with self.backend.database.writing() as db:
                if submission.is_new(db):
                    store(db)
                drop_draft(db, self.case, self.account, typed.mode, typed.version)
        except (InputError, ConflictError) as error:
            return self.refuse(error, typed)
        return self.pages.redirect(f"{self.address}?tab={typed.mode}")

    def _context(self, typed: Typed | None = None) -> dict[str, object]:
        record_opening(self.backend.database, self.account.id, self.case.id, self.case.region)
        with self.backend.database.reading() as db:
            case = desk.get_case(db, self.case.id, self.account)
            return self._facts(db, case) | self._conversation(db, case) | self._composer(db, typed)

    def _facts(self, db: Connection, case: Case) -> dict[str, object]:
        staff = list_accounts(db)
        guide = self.backend.guides.get(case.region)
        return {
            "case": case,
            "base": self.address,
            "here": self.address,
            "now": now(db),
            "latest": latest_case(db, case.conversation_id),
            "waiting": queue.first_waiting(db, self.account, _WAITING_SHOWN),
            "region_name": get_region_settings(db, case.region).display_name(case.region),
            "holder": next((each for each in staff if each.id == case.claimed_by), None),
            "colleagues": [
                (each.id, each.name)
                for each in staff
                if each.may_counsel(case.region) and not each.invited and each.id != case.claimed_by
            ],
            "guide_pages": guide.pages if guide else {},
            "preview": None,
            "query": "",
            "findings": None,
        }

    def _conversation(self, db: Connection, case: Case) -> dict[str, object]:
        # Before the messages, so that a translation landing in between is not called missing.
        under_way = being_translated(db, case.conversation_id)
        untranslated = without_german(db, case.conversation_id)
        messages = read_messages(db, case.conversation_id)
        notes = read_notes(db, case.conversation_id)
        spoken = _reply_language(messages) or case.language
        offered = {
            code
            for code in catalogue_languages("notices")
            if languages.base(code) != languages.base(spoken)
        }
        foreign = {code for code in offered | {spoken} if languages.base(code) != GERMAN}
        return {
            "seen": messages[-1].sequence if messages else 0,
            "history": list(merge(messages, notes, key=attrgetter("created_at"))),
            "without_german": untranslated,
            "under_way": under_way,
            "appointments": appointments_of(db, case.conversation_id),
            "upcoming": upcoming_appointment(db, case.conversation_id),
            "standing": version_of(_standing(messages)),
            "spoken": spoken,
            "targets": language_options(foreign, self.pages.language),
        }

    def _composer(self, db: Connection, typed: Typed | None) -> dict[str, object]:
        rows = read_draft(db, self.case, self.account)
        shown = {mode: Typed(mode, rows) for mode in FIELDS}
        if typed:
            shown[typed.mode] = typed
        return {
            "tab": typed.mode if typed else "note" if shown["note"].wording else "reply",
            "draft": rows | dict(typed.fields if typed else {}),
            "drafts": {mode: (draft.version, draft.others(rows)) for mode, draft in shown.items()},
        }


def _standing(messages: list[Message]) -> Fields:
    """The newcomer is told of each change of hands, so the last such event is a case's version."""
    changes = (m for m in reversed(messages) if m.event and not m.event.startswith("appointment"))
    return {"event": str(next((message.sequence for message in changes), 0))}


def _reply_language(messages: list[Message]) -> str | None:
    """That of the newcomer's latest message, unless a counselor has chosen another since."""
    for message in reversed(messages):
        is_choice = message.author is Author.COUNSELOR and message.german != message.text
        if message.author is Author.NEWCOMER or is_choice:
            return message.language
    return None


def _case_screen(
    account: Counselor, case_id: RowId, backend: TheBackend, pages: ThePages
) -> CaseScreen:
    with backend.database.reading() as db:
        return CaseScreen(desk.get_case(db, case_id, account), account, backend, pages)


TheCase = Annotated[CaseScreen, Depends(_case_screen)]

"""A case's page, which every route of a case answers with. It is also their one access check."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from heapq import merge
from operator import attrgetter
from typing import Annotated

from fastapi import Depends, Response
from sqlalchemy import Connection

from omos.chat.letter_progress import being_read
from omos.chat.uploads import unsent_uploads
from omos.counselor_handoff import desk, planning, queue
from omos.counselor_handoff.appointment_texts import cancellation_text, wording_language
from omos.counselor_handoff.appointments import appointments_of, upcoming_appointment
from omos.counselor_handoff.cases import Case, latest_case
from omos.counselor_handoff.drafts import FIELDS, LANGUAGE_FIELD, Typed, drop_draft, read_draft
from omos.counselor_handoff.german_requests import being_translated, without_german
from omos.counselor_handoff.notes import read_notes
from omos.domain import InputError, OmosError
from omos.gateway.backend import Backend, TheBackend
from omos.gateway.inbox.access import Counselor, RowId
from omos.gateway.inbox.pages import Pages, ThePages
from omos.gateway.inbox.region_names import region_name
from omos.gateway.inbox.submissions import Submission
from omos.gateway.inbox.suggestions import suggestions_for
from omos.gateway.inbox.template_filters import language_options
from omos.gateway.inbox.versions import Fields, version_of
from omos.language import languages
from omos.language.catalogues import catalogue_languages
from omos.language.languages import GERMAN
from omos.letters.admission import MAX_BYTES
from omos.regions.region_settings import get_region_settings
from omos.regions.retention_periods import conversation_days
from omos.staff.accounts import Account, list_accounts
from omos.staff.audit import record_opening
from omos.store.conversations import Message, read_messages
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

    def retention(self, db: Connection) -> timedelta:
        case, default = self.case, self.backend.settings.retention_days
        return timedelta(days=conversation_days(db, case.conversation_id, case.region, default))

    def show(self, **extras: object) -> Response:
        return self.pages.render("case.html", **self._context() | extras)

    def refuse(self, error: OmosError, typed: Typed | None = None, **extras: object) -> Response:
        if isinstance(error, desk.UnreadMessageError):
            extras["new_after"] = error.seen
        return self.pages.refuse("case.html", error, **self._context(typed) | extras)

    def printable(self, *, with_notes: bool) -> Response:
        case, database = self.case, self.backend.database
        record_opening(database, self.account.id, case.id, case.region, "printed")
        with database.reading() as db:
            context = self._facts(db, case) | self._conversation(db, case, with_notes=with_notes)
        return self.pages.render("case/print.html", with_notes=with_notes, **context)

    def margin(self, db: Connection) -> dict[str, object]:
        return {"now": now(db), "waiting": queue.first_waiting(db, self.account, _WAITING_SHOWN)}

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
            context = self._facts(db, case) | self._conversation(db, case) | self.margin(db)
            context |= self._composer(db, case, typed) | self._planning(db, case)
        return context | {"suggestions": suggestions_for(self.backend, case), "here": self.address}

    def _facts(self, db: Connection, case: Case) -> dict[str, object]:
        staff = list_accounts(db)
        guide = self.backend.guides.get(case.region)
        return {
            "case": case,
            "base": self.address,
            "now": now(db),
            "latest": latest_case(db, case.conversation_id),
            "region_name": region_name(db, self.backend, case.region),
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

    def _planning(self, db: Connection, case: Case) -> dict[str, object]:
        return {
            "versions": {name: version_of({name: text}) for name, text in planned(case).items()},
            "follow_up_days": planning.follow_up_days(db, case, self.retention(db)),
            "is_choosing_need": False,
        }

    def _conversation(
        self, db: Connection, case: Case, *, with_notes: bool = True
    ) -> dict[str, object]:
        # Before the messages, so that a translation landing in between is not called missing.
        under_way = being_translated(db, case.conversation_id)
        unread_letters = being_read(db, case.conversation_id)
        untranslated = without_german(db, case.conversation_id)
        messages = read_messages(db, case.conversation_id)
        notes = read_notes(db, case.conversation_id) if with_notes else []
        upcoming = upcoming_appointment(db, case.conversation_id)
        seen = messages[-1].sequence if messages else 0
        return {
            "seen": seen,
            "new_after": seen,
            "awaits_reply": desk.awaits_reply,
            "history": list(merge(messages, notes, key=attrgetter("created_at"))),
            "without_german": untranslated,
            "under_way": under_way,
            "being_read": unread_letters,
            "appointments": appointments_of(db, case.conversation_id),
            "upcoming": upcoming,
            "cancellation": upcoming and cancellation_text(upcoming, GERMAN),
            "wording_language": wording_language(case.language),
            "standing": version_of(_standing(messages)),
        }

    def _composer(self, db: Connection, case: Case, typed: Typed | None) -> dict[str, object]:
        rows = read_draft(db, self.case, self.account)
        shown = {mode: Typed(mode, rows) for mode in FIELDS}
        if typed:
            shown[typed.mode] = typed
        draft = rows | dict(typed.fields if typed else {})
        spoken = default_language(case)
        chosen = draft.get(LANGUAGE_FIELD) or spoken
        return {
            "spoken": spoken,
            "chosen": chosen,
            "targets": language_options(_targets(spoken, chosen), self.pages.language),
            "tab": typed.mode if typed else "note" if shown["note"].wording else "reply",
            "draft": draft,
            "uploads": unsent_uploads(db, case.conversation_id, account_id=self.account.id),
            "takes_files": get_region_settings(db, case.region).attachments,
            "max_file_bytes": MAX_BYTES,
            "drafts": {mode: (each.version, each.others(rows)) for mode, each in shown.items()},
        }


def default_language(case: Case) -> str:
    """What the composer translates into, until the counselor chooses otherwise."""
    return GERMAN if languages.base(case.language) == GERMAN else case.language


def planned(case: Case) -> Fields:
    day = str(case.follow_up_on or "")
    return {"need": case.need or "", "priority": case.priority, "follow_up_on": day}


def _targets(*own: str) -> set[str]:
    """With these very codes, since a list that lacks its choice falls back to its first entry."""
    bases = set(map(languages.base, own))
    others = (code for code in catalogue_languages("notices") if languages.base(code) not in bases)
    return {code for code in (*own, *others) if languages.base(code) != GERMAN}


def _standing(messages: list[Message]) -> Fields:
    """The newcomer is told of each change of hands, so the last such event is a case's version."""
    changes = (m for m in reversed(messages) if m.event and not m.event.startswith("appointment"))
    return {"event": str(next((message.sequence for message in changes), 0))}


def _case_screen(
    account: Counselor, case_id: RowId, backend: TheBackend, pages: ThePages
) -> CaseScreen:
    with backend.database.reading() as db:
        return CaseScreen(desk.get_case(db, case_id, account), account, backend, pages)


TheCase = Annotated[CaseScreen, Depends(_case_screen)]

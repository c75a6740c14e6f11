"""Who may use each of the desk's routes. The access tests hold the app to this."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta

from sqlalchemy import insert

from omos.chat.uploads import keep_upload, prepare_file
from omos.counselor_handoff import appointments, desk
from omos.counselor_handoff.appointment_texts import Meeting
from omos.counselor_handoff.cases import Ending, end_case
from omos.staff.accounts import set_password
from omos.staff.passwords import hash_password
from omos.store.database import now
from omos.store.tables.accounts import setup_links
from omos.store.tokens import new_token, token_hash
from tests.support.attachments import photo, send_files
from tests.support.chat import add_account
from tests.support.desk import PASSWORD

PUBLIC = frozenset({"anonymous", "editor", "counselor", "admin"})
STAFF = PUBLIC - {"anonymous"}
COUNSELORS = frozenset({"counselor", "admin"})


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    roles: frozenset[str] | set[str]
    form: dict = field(default_factory=dict)
    # Takes the scene, and returns the values of the {placeholders} in the path and the form.
    prepare: Callable | None = None
    # Whether it is one region's. By default, staff routes with a placeholder in the path are.
    regional: bool | None = None
    # What its roles get: a status, where the route lets them in and then refuses the empty form.
    verdict: str | int = "served"


def _setup_link(scene):
    token = new_token()
    with scene.database.writing() as db:
        expires_at = now(db) + timedelta(days=1)
        db.execute(insert(setup_links).values(token_hash=token_hash(token), expires_at=expires_at))
    return {"token": token, "email": f"{token}@example.org"}


def _password(scene):
    password_hash = hash_password(PASSWORD)
    with scene.database.writing() as db:
        set_password(db, scene.member.id, password_hash)
    return {"email": scene.member.email}


def _colleague(scene):
    return {"colleague": add_account(scene.database, f"Colleague{scene.case.id}").id}


def _closed(scene):
    with scene.database.writing() as db:
        end_case(db, scene.case, Ending.RESOLVED)


def _proposal(scene):
    colleague = add_account(scene.database, f"Colleague{scene.case.id}")
    with scene.database.writing() as db:
        start = now(db) + timedelta(days=1)
        meeting = Meeting(starts_at=start, ends_at=start, place="Rathaus")
        appointments.propose(db, scene.case.id, colleague, meeting, "de", "proposal")
        desk.release(db, scene.case.id, colleague)
        upcoming = appointments.upcoming_appointment(db, scene.case.conversation_id)
    return {"sequence": upcoming.sequence}


def _sent_photo(scene):
    (file,) = send_files(scene.newcomer, photo()).json()["attachments"]
    return {"attachment_id": file["id"], "page": 1}


def _drafted_photo(scene):
    file, case = prepare_file(photo(), None), scene.case
    with scene.database.writing() as db:
        kept = keep_upload(db, case.conversation_id, "draft", file, account_id=scene.member.id)
    return {"attachment_id": kept.id}


_CASE = "/cases/{case_id}"
_NEW_PASSWORD = {"password": PASSWORD, "repeated": PASSWORD}
_MEETING = {"day": "2026-04-01", "time": "10:00", "place": "Rathaus"}

ROUTES = [
    Route("GET", "/setup/{token}", PUBLIC, prepare=_setup_link),
    Route(
        "POST",
        "/setup/{token}",
        PUBLIC,
        {"name": "A", "email": "{email}", **_NEW_PASSWORD},
        _setup_link,
    ),
    Route("GET", "/sign-in", PUBLIC),
    Route("POST", "/sign-in", PUBLIC, {"email": "{email}", "password": PASSWORD}, _password),
    Route("POST", "/sign-out", PUBLIC),
    Route("POST", "/language", PUBLIC, {"language": "de"}),
    Route("GET", "/", STAFF),
    Route("GET", "/me", STAFF),
    Route("POST", "/me/password", STAFF, {"current": PASSWORD, **_NEW_PASSWORD}, _password),
    Route("POST", "/me/sign-out-others", STAFF),
    Route("GET", "/cases", COUNSELORS),
    Route("GET", "/cases/events", COUNSELORS),
    Route("GET", "/cases/pressing", COUNSELORS),
    Route("POST", "/cases/search", COUNSELORS, {"q": "Kaution"}),
    Route("GET", "/appointments", COUNSELORS),
    Route("GET", _CASE, COUNSELORS),
    Route("GET", f"{_CASE}/aside", COUNSELORS),
    Route("GET", f"{_CASE}/print", COUNSELORS),
    Route("GET", f"{_CASE}/answers", COUNSELORS),
    Route("GET", f"{_CASE}/need", COUNSELORS),
    Route("POST", f"{_CASE}/need", COUNSELORS, {"need": "deposit"}),
    Route("POST", f"{_CASE}/priority", COUNSELORS, {"priority": "high"}),
    Route("POST", f"{_CASE}/follow-up", COUNSELORS, {"follow_up_on": "2026-04-01"}),
    Route("GET", f"{_CASE}/events", COUNSELORS),
    Route("POST", f"{_CASE}/claim", COUNSELORS),
    Route("POST", f"{_CASE}/reassign", COUNSELORS, {"colleague": "{colleague}"}, _colleague),
    Route("POST", f"{_CASE}/release", COUNSELORS),
    Route("POST", f"{_CASE}/close", COUNSELORS, {"ending": "resolved", "seen": "99"}),
    Route("POST", f"{_CASE}/reopen", COUNSELORS, prepare=_closed),
    Route("POST", f"{_CASE}/translate", COUNSELORS),
    Route("POST", f"{_CASE}/draft", COUNSELORS, {"text": "Guten"}),
    Route("POST", f"{_CASE}/reply", COUNSELORS, {"text": "Guten Tag", "language": "ar"}),
    Route("POST", f"{_CASE}/reply/send", COUNSELORS, {"text": "Guten Tag"}),
    Route("GET", _CASE + "/attachments/{attachment_id}", COUNSELORS, prepare=_sent_photo),
    Route("GET", _CASE + "/attachments/{attachment_id}/pages/{page}", COUNSELORS, {}, _sent_photo),
    Route("POST", f"{_CASE}/uploads", COUNSELORS, {"file": ("foto.jpg", photo())}),
    Route("POST", f"{_CASE}/uploads/remove", COUNSELORS, {"upload": "draft"}, _drafted_photo),
    Route("GET", _CASE + "/uploads/{attachment_id}", COUNSELORS, prepare=_drafted_photo),
    Route("POST", f"{_CASE}/notes", COUNSELORS, {"note": "Frist prüfen"}),
    Route("POST", f"{_CASE}/search", COUNSELORS, {"query": "Kaution"}),
    Route("POST", f"{_CASE}/appointment", COUNSELORS, _MEETING),
    Route("POST", f"{_CASE}/appointment/send", COUNSELORS, _MEETING),
    Route("POST", f"{_CASE}/appointment/cancel", COUNSELORS, {"sequence": "{sequence}"}, _proposal),
]

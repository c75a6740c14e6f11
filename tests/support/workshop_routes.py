"""Who may use each of the workshop's routes. The access tests hold the app to this."""

from omos.workshop.annotations import hand_out
from omos.workshop.invitations import open_invitation
from omos.workshop.participants import admit_member, find_member
from tests.support.desk_routes import PUBLIC, STAFF, Route
from tests.support.stages import REGION
from tests.support.workshop import add, new_invitation

EDITORS = frozenset({"editor", "admin"})


def _invitation(scene):
    token = new_invitation(scene.database)
    with scene.database.reading() as db:
        return {"token": token, "invitation_id": open_invitation(db, token).id}


def _nickname(scene):
    return {"nickname": scene.member.name}


def _at_work(scene):
    add(scene.database, f"Wie hoch ist die Kaution für {scene.member.name}?", evidence=(2,))
    with scene.database.writing() as db:
        admit_member(db, REGION, scene.member.id, scene.member.name)
        person = find_member(db, REGION, scene.member.id)
        return {"participant_id": person.id, "question_id": hand_out(db, person)}


def _route(method, page, roles, prepare=_at_work, **form):
    return Route(method, f"/workshop/{{region}}/{page}", roles, form, prepare)


ROUTES = [
    Route("GET", "/workshop", STAFF),
    Route("GET", "/invitation/{token}", PUBLIC, prepare=_invitation),
    Route(
        "POST",
        "/invitation/{token}",
        PUBLIC,
        {"nickname": "{nickname}", "consent": "on"},
        lambda scene: _invitation(scene) | _nickname(scene),
    ),
    _route("GET", "me", STAFF),
    _route("POST", "me", STAFF, _nickname, nickname="{nickname}", consent="on"),
    _route("POST", "me/erase", STAFF),
    _route("GET", "annotate", STAFF),
    _route("GET", "annotate/{question_id}", STAFF),
    _route("POST", "annotate/{question_id}", STAFF, line="2"),
    _route("GET", "quiz", STAFF),
    _route("GET", "quiz/{question_id}", STAFF),
    _route("POST", "quiz/{question_id}", STAFF, action="source"),
    _route("GET", "leaderboard", STAFF),
    _route(
        "POST",
        "leaderboard",
        EDITORS,
        name="Mine",
        answers='{{"id": {question_id}, "answer": "3"}}',
    ),
    _route("GET", "quiz.jsonl", EDITORS),
    _route("GET", "questions", EDITORS),
    _route("GET", "questions/{question_id}", EDITORS),
    _route("POST", "questions/{question_id}", EDITORS, action="archive"),
    _route("GET", "people", EDITORS),
    _route("POST", "people", EDITORS, name="Sprachcafé"),
    _route("POST", "people/revoke/{invitation_id}", EDITORS, _invitation),
    _route("POST", "people/erase/{participant_id}", EDITORS),
]

"""A small made-up question set, and volunteers who work on it."""

from omos.store.tokens import new_token
from omos.workshop import annotations
from omos.workshop.invitations import invite, open_invitation
from omos.workshop.participants import admit_volunteer, find_volunteer
from omos.workshop.questions import NewQuestion, Origin, add_question, all_questions
from omos.workshop.snapshots import PageSnapshot
from tests.support.desk import Staff
from tests.support.stages import REGION

LINES = (
    "Lesen Sie den Mietvertrag genau.",
    "Die Kaution darf höchstens drei Monatsmieten betragen.",
    "Sie dürfen sie in drei Raten zahlen.",
    "Nach dem Auszug bekommen Sie das Geld zurück.",
    "Die Mieterberatung hilft kostenlos.",
)


def snapshot(name="miete", language="de", region=REGION):
    return PageSnapshot(
        region=region,
        path=f"/{region}/{language}/{name}/",
        german_path=f"/{region}/de/{name}/",
        language=language,
        lines=(name.capitalize(), *LINES),
    )


def add(database, text="Wie hoch darf die Kaution sein?", page=None, **fields):
    """With `evidence`, the question is model-labelled unless the fields say otherwise."""
    page = page or snapshot()
    defaults = {"origin": Origin.IMPORTED, "evidence_model": fields.get("evidence") and "designer"}
    with database.writing() as db:
        add_question(db, NewQuestion(page=page, text=text, **defaults | fields))
        return next(each for each in all_questions(db, page.region) if each.text == text)


def stored(database, region=REGION):
    with database.reading() as db:
        return all_questions(db, region)


def new_invitation(database, region=REGION):
    with database.writing() as db:
        invite(db, region, "Sprachcafé", token := new_token())
    return token


def ticked_by_two(database, selections):
    """`selections` holds two people's lines for every open question, by its text."""
    token = new_invitation(database)
    with database.writing() as db:
        for turn in (0, 1):
            device = f"{token[:8]}{turn}"
            admit_volunteer(db, open_invitation(db, token), device, device)
            person = find_volunteer(db, REGION, device)
            while question_id := annotations.hand_out(db, person):
                question = annotations.get_task(db, person, question_id).question
                if question.text in selections:
                    lines = selections[question.text][turn]
                    annotations.annotate(
                        db, person, question, lines, no_answer=not lines, comment=""
                    )
                else:
                    annotations.skip(db, person, question, "")


class Visitor(Staff):
    """Paths are below the region's workshop."""

    @classmethod
    def volunteer(cls, client, nickname="Mia", token=None):
        token = token or new_invitation(client.app.state.backend.database)
        visitor = cls(client)
        assert visitor.accept(token, nickname=nickname, consent="on").status_code == 303
        return visitor

    def accept(self, token, **form):
        return super().post(f"/invitation/{token}", **form)

    def get(self, path, **query):
        return super().get(f"/workshop/{REGION}{path}", **query)

    def post(self, path, **fields):
        return super().post(f"/workshop/{REGION}{path}", **fields)

    def next(self, section="annotate"):
        """The id of the question that comes next, or None."""
        address = self.get(f"/{section}").headers.get("location")
        return address and int(address.rpartition("/")[2])

from pathlib import Path

import pytest

from omos.wiring.workshop import workshop_sweeps
from tests.support.desk import document_of, text_of
from tests.support.stages import OTHER_REGION
from tests.support.workshop import Visitor, add, new_invitation, snapshot, stored, ticked_by_two


@pytest.fixture
def question(database):
    return add(database, evidence=(2,))


@pytest.fixture
def editor(client):
    return Visitor.signed_in(client, role="editor")


@pytest.fixture
def mia(client):
    return Visitor.volunteer(client)


def tick(visitor, *lines, **form):
    question_id = visitor.next()
    assert visitor.post(f"/annotate/{question_id}", line=lines, **form).status_code == 303
    return question_id


def ticked(response):
    return [box.get("value", box.name) for box in document_of(response).xpath("//input[@checked]")]


def test_a_volunteer_needs_a_link_consent_and_a_free_nickname(client, database, mia):
    token, visitor = new_invitation(database), Visitor(client)

    assert visitor.accept("guess", nickname="Ben", consent="on").status_code == 404
    assert "give your consent" in text_of(visitor.accept(token, nickname="Ben"))
    assert "already has" in text_of(visitor.accept(token, nickname="MIA", consent="on"))
    sign_in = visitor.client.get(visitor.get("/annotate").headers["location"])
    assert "open your invitation link again" in text_of(sign_in)


def test_a_volunteer_reaches_neither_the_editors_pages_nor_another_region(database, mia):
    foreign = add(database, page=snapshot(region=OTHER_REGION), evidence=(2,))

    for address in ("musterstadt/questions", "musterstadt/people", f"{OTHER_REGION}/annotate"):
        assert "/sign-in" in mia.client.get(f"/inbox/workshop/{address}").headers["location"]
    assert mia.get(f"/annotate/{foreign.id}").status_code == 404
    assert mia.get(f"/quiz/{foreign.id}").status_code == 404


def test_revoking_shuts_volunteers_out_and_a_new_link_lets_the_same_person_in(
    client, database, editor, question
):
    assert "Copy this link" not in editor.text("/people")
    link = document_of(editor.post("/people", name="Café")).get_element_by_id("link").value
    token = link.rpartition("/")[2]
    ben = Visitor.volunteer(client, "Ben", token)
    tick(ben, 2)

    editor.post("/people/revoke/1")

    assert Visitor(client).accept(token, nickname="Eva", consent="on").status_code == 404
    for response in (ben.get("/leaderboard"), ben.post(f"/annotate/{question.id}", line=3)):
        assert response.headers["location"].endswith("/me")
    assert stored(database)[0].selections == ({2},)
    ben.accept(new_invitation(database), nickname="Ben", consent="on")
    assert ben.next() is None


@pytest.mark.parametrize("database_kind", ["sqlite", "postgresql"])
def test_half_done_questions_come_first_and_each_goes_to_two_different_people(client, database):
    for number in range(3):
        add(database, f"Frage {number}?")
    mia, ben, eva = (Visitor.volunteer(client, name) for name in ("Mia", "Ben", "Eva"))
    skipped = tick(mia, action="skip")
    half_done = tick(mia, 2)

    assert tick(ben, 2) == half_done
    assert {tick(eva, 1), tick(eva, 1)} == {skipped, tick(mia, 1)}
    assert (mia.next(), eva.next(), tick(ben, 1), ben.next()) == (None, None, skipped, None)
    assert [len(question.selections) for question in stored(database)] == [2, 2, 2]


def test_a_question_on_a_screen_holds_its_place_for_a_while(client, clock, question):
    mia, ben, eva = (Visitor.volunteer(client, name) for name in ("Mia", "Ben", "Eva"))

    assert (mia.next(), ben.next(), mia.next(), eva.next()) == (*[question.id] * 3, None)
    clock.advance(minutes=31)
    assert eva.next() == question.id


def test_nothing_is_preselected_and_going_back_shows_ones_own_ticks(
    client, database, mia, question
):
    tick(Visitor.volunteer(client, "Ben"), 4)
    assert ticked(mia.get(f"/annotate/{mia.next()}")) == []
    tick(mia, 1, 3)
    add(database, "Noch eine?")

    (back,) = document_of(mia.get(f"/annotate/{mia.next()}")).xpath("//form//a/@href")
    assert ticked(mia.client.get(back)) == ["1", "3"]
    mia.post(f"/annotate/{question.id}", no_answer="on")
    assert ticked(mia.client.get(back)) == ["no_answer"]
    assert stored(database)[0].selections == ({4}, set())


@pytest.mark.parametrize("form", [{}, {"line": 2, "no_answer": "on"}, {"line": 6}, {"line": 0}])
def test_an_unclear_choice_is_refused_and_the_comment_is_not_lost(database, mia, question, form):
    response = mia.post(f"/annotate/{mia.next()}", comment="Mein Hinweis", **form)

    assert (response.status_code, stored(database)[0].selections) == (422, ())
    assert "Mein Hinweis" in text_of(response)
    assert document_of(response).xpath("//input[@name='next']/@value") == [response.url.path]


def test_the_editor_compares_two_annotations_and_reads_comments_as_text(
    client, editor, mia, question
):
    tick(mia, 1, comment="<script>alert(1)</script>")
    tick(Visitor.volunteer(client, "Ben"), 4)

    page = document_of(editor.get(f"/questions/{question.id}"))

    assert question.text in editor.text("/questions", shelf="disputed")
    assert question.text in editor.text("/questions", shelf="commented")
    assert page.xpath("//thead//bdi/text()") == ["Mia", "Ben"]
    assert [
        [bool(len(cell)) for cell in row[:2]] for row in page.xpath("//tr[@class='disputed']")
    ] == [
        [True, False],
        [False, True],
    ]
    assert page.xpath("//p[@class='prose']/text()") == ["<script>alert(1)</script>"]


def test_mending_keeps_the_annotations_unless_the_meaning_changes(database, editor, question):
    ticked_by_two(database, {question.text: ([2], [2])})
    other = add(database, "Wer hilft mir?")
    address = f"/questions/{question.id}"

    assert editor.post(address, action="mend", text=other.text).status_code == 422
    editor.post(address, action="mend", text="Wie hoch ist die Kaution?")
    assert stored(database)[0].label.lines == (2,)
    editor.post(address, action="mend", text="Wann zahle ich?", start_over="on")
    assert (stored(database)[0].text, stored(database)[0].label) == ("Wann zahle ich?", None)


def test_a_dropped_question_comes_back_once_it_is_reworded(database, editor):
    dropped = add(database, "Wie hoch ist diese Summe?", evidence=(2,))

    editor.post(f"/questions/{dropped.id}", action="mend", text=dropped.text)
    assert stored(database)[0].state == "dropped"
    editor.post(f"/questions/{dropped.id}", action="mend", text="Wie hoch ist die Kaution?")
    assert [(q.state, q.verdict, q.evidence) for q in stored(database)] == [("active", None, (2,))]


def test_an_archived_question_is_not_handed_out_until_it_is_put_back(editor, mia, question):
    editor.post(f"/questions/{question.id}", action="archive")
    assert (mia.next(), mia.next("quiz")) == (None, None)

    editor.post(f"/questions/{question.id}", action="restore")
    assert (mia.next(), mia.next("quiz")) == (question.id, question.id)


@pytest.mark.parametrize("database_kind", ["sqlite"])
@pytest.mark.parametrize(("by_request", "selections"), [(True, ()), (False, ({2},))])
def test_what_a_volunteer_wrote_leaves_the_disk_on_request_and_by_age(
    client, database, settings, clock, question, by_request, selections
):
    def on_disk():
        file = Path(database.engine.url.database)
        return any(b"Geheim" in each.read_bytes() for each in file.parent.glob(f"{file.name}*"))

    ben = Visitor.volunteer(client, "Geheimname")
    tick(ben, 2, comment="Geheimer Kommentar")
    ben.post(f"/quiz/{question.id}", action="report", report="Geheime Meldung")
    (expire,) = workshop_sweeps(settings, database)
    clock.advance(days=settings.retention_days - 1)
    expire.run()
    assert on_disk()

    if by_request:
        ben.post("/me/erase")
    else:
        clock.advance(days=1)
        expire.run()

    assert not on_disk()
    assert stored(database)[0].selections == selections

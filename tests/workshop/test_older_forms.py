"""Forms that were opened before someone else changed the question."""

import pytest

from tests.support.desk import Form, text_of
from tests.support.workshop import Visitor, add, stored


@pytest.fixture
def editor(client):
    return Visitor.signed_in(client, "Eda", "editor")


def test_an_older_wording_does_not_replace_a_mended_one(editor, database):
    page = f"/questions/{add(database).id}"
    older = editor.form(page, "text")
    editor.form(page, "text").send(action="mend", text="Wie hoch ist die Kaution?")

    refusal = older.send(action="mend", text="Was kostet die Kaution?")

    assert "Wie hoch ist die Kaution? Was kostet die Kaution?" in text_of(refusal)
    assert stored(database)[0].text == "Wie hoch ist die Kaution?"


def test_ticks_for_an_earlier_wording_wait_for_a_second_look(editor, client, database):
    question = add(database)
    mia = Visitor.volunteer(client)
    older = mia.form(f"/annotate/{mia.next()}", "comment")
    editor.form(f"/questions/{question.id}", "text").send(action="mend", text="Gibt es Raten?")

    refusal = older.send(line="2")
    assert not stored(database)[0].selections
    Form(mia, refusal, "comment").send()

    assert [list(lines) for lines in stored(database)[0].selections] == [[2]]

from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from http.client import HTTPConnection

import pytest

from omos.chat.retention import enforce_retention
from omos.domain import Question
from omos.guide.sources.local_files import load_guides
from omos.guide.storage.library import GuideLibrary, Indexer
from omos.guide.storage.snapshots import Source, pack, store_guide
from omos.materials import materials
from omos.settings import load_settings
from omos.store.backups import back_up
from omos.store.restoration import restore
from omos.wiring.answering import build_pipeline
from omos.wiring.guides import additions
from tests.support.chat import Clock
from tests.support.desk import Staff, document_of, text_of
from tests.support.office_files import PICTURE, pdf, printed
from tests.support.stages import GUIDES, OTHER_REGION, REGION, MarkingTranslator

OLD, NEW = (
    f"Die Hundesteuer beträgt {euros} Euro im Jahr für den ersten Hund." for euros in (84, 96)
)
LIST = "Antwort;Frage;Intern\nEr kostet 35 Euro im Jahr.;Was kostet ein Anwohnerparkausweis?;Geheim"


@pytest.fixture
def editor(client):
    return Staff.signed_in(client, "Edda", "editor")


@pytest.fixture
def quoted(database):
    """The uploaded pages, as a worker that knows only the database has them."""
    with database.writing() as db:
        for guide in GUIDES.values():
            store_guide(db, pack(guide), Source.CMS)
    library = GuideLibrary(database, additions(load_settings()))

    def look(region=REGION):
        library.refresh()
        pages = library.editions[region].guide.pages
        return [page for path, page in pages.items() if "own-material" in path]

    return look


def upload(editor, name, data, to="/material"):
    data = data.encode("cp1252") if isinstance(data, str) else data
    response = editor.post(to, file=(name, data), region=REGION)
    assert response.status_code == 303, text_of(response)
    return response.headers["location"].removeprefix("/inbox")


def use(editor, address, **changes):
    response = editor.form(address, "dated").send(**{"dated": "2025-11-03"} | changes)
    assert response.status_code == 303, text_of(response)


def texts(pages):
    return [line.text for page in pages for line in page.lines]


def test_a_leaflet_is_checked_quoted_replaced_and_removed(client, editor, quoted, database):
    leaflet = pdf(printed("Hundesteuer", 740, size=20) + printed(OLD, 700), PICTURE)
    address = upload(editor, "Hunde für alle.pdf", leaflet)
    assert OLD in editor.text(address)
    assert "only pictures and were not read: 2" in editor.text(address)
    assert quoted() == []
    assert client.get("/answers/material/1/file").status_code == 404

    use(editor, address)
    (page,) = quoted()
    assert (page.title, page.updated, texts([page])) == ("Hundesteuer", date(2025, 11, 3), [OLD])
    assert OLD in text_of(client.get(page.url))
    assert "set-cookie" not in client.get(page.url).headers
    assert client.get(f"{page.url}/file").content == leaflet
    assert quoted(OTHER_REGION) == []
    with database.writing() as db:
        store_guide(db, pack(replace(GUIDES[REGION], name="After a sync")), Source.CMS)
    assert quoted() == [page]

    new_version = upload(editor, "neu.md", NEW, to=f"{address}/file")
    assert quoted() == [page]
    use(editor, new_version)
    database.clock.advance(seconds=1)
    use(editor, address, title="Steuer für Hunde")
    assert [(each.path, each.title) for each in quoted()] == [(page.path, "Steuer für Hunde")]
    assert NEW in text_of(client.get(page.url))

    editor.form(address, "dated").send("/remove")
    assert quoted() == []
    assert client.get(page.url).status_code == 404
    assert "No material yet" in editor.text("/material")
    trail = Staff.signed_in(client, "Alma", "admin").text("/audit")
    assert all(word in trail for word in ("Uploaded material", "Replaced material", "Deleted mat"))


def test_of_a_list_only_questions_and_answers_are_public(client, editor, quoted):
    use(editor, upload(editor, "Fragen_Verkehr.csv", LIST + "\n<b>Ja</b>.;Gilt <script>?;"))

    page, _ = quoted()
    path, anchor = page.url.split("#")
    public = client.get(path)
    assert page.title == "Was kostet ein Anwohnerparkausweis? (Fragen Verkehr)"
    assert "35 Euro" in document_of(public).get_element_by_id(anchor).text_content()
    assert "Gilt <script>? <b>Ja</b>." in text_of(public)
    assert "Geheim" not in public.text
    assert client.get(f"{path}/file").status_code == 404


def test_material_is_quoted_to_its_last_day_and_then_forgotten(editor, quoted, clock, database):
    today = clock.time.date()
    address = upload(editor, "hund.txt", OLD)
    form = editor.form(address, "dated")
    assert "in the future" in text_of(form.send(dated=str(today + timedelta(days=1))))
    use(editor, address, expires=str(today + timedelta(days=1)))
    use(editor, upload(editor, "bleibt.txt", NEW))
    upload(editor, "vergessen.csv", LIST)

    clock.advance(days=1)
    assert sorted(texts(quoted())) == [OLD, NEW]
    clock.advance(days=1)
    assert texts(quoted()) == [NEW]
    clock.advance(days=91)
    enforce_retention(database, timedelta(days=90))
    with database.reading() as db:
        assert [each.title for each in materials.list_materials(db, editor.account)] == ["bleibt"]


def test_an_old_form_approves_no_file_that_it_did_not_show(editor, quoted):
    address = upload(editor, "hund.txt", OLD)
    assert upload(editor, "noch einmal.txt", OLD) == address
    old_form = editor.form(address, "dated")
    use(editor, upload(editor, "neu.txt", NEW, to=f"{address}/file"))
    editor.form(address, "dated").send("/withdraw")

    assert old_form.send(dated="2025-11-03").status_code == 409
    assert quoted() == []


@pytest.mark.parametrize(
    ("name", "make", "status", "cause"),
    [
        ("scan.pdf", lambda: pdf(PICTURE), 422, "ist ein Scan"),
        ("foto.jpg", lambda: b"\xff\xd8", 422, "Format, das OMoS nicht liest"),
        ("leer.md", lambda: b"# Titel", 422, "keinen Text"),
        (
            "a.csv",
            lambda: b"Frage;Antwort\nWo?;Hier.\n;Da.",
            422,
            "Zeile 3 eine Antwort ohne Frage",
        ),
        ("gross.pdf", lambda: bytes(20 * 2**20 + 1), 422, "größer als 20 MB"),
        ("riesig.pdf", lambda: bytes(21 * 2**20), 413, "größer als 20 MB"),
    ],
)
def test_a_refusal_names_its_cause_in_german(editor, name, make, status, cause):
    editor.post("/language", language="de")

    response = editor.post("/material", file=(name, make()), region=REGION)

    assert response.status_code == status
    assert cause in text_of(response)
    assert "Noch kein Material" in editor.text("/material")


@pytest.mark.parametrize("path", ["material", f"regions/{REGION}/papers/logo"])
def test_a_stranger_is_refused_before_the_file_has_arrived(product, path):
    connection = HTTPConnection("127.0.0.1", product.client.base_url.port, timeout=20)
    headers = {"Content-Type": "multipart/form-data; boundary=b", "Content-Length": "400000"}
    with closing(connection):
        connection.request("POST", f"/inbox/{path}", bytes(300_000), headers)
        response = connection.getresponse()

        assert response.status == 401
        assert "melden Sie sich neu an" in response.read().decode()


def test_a_full_region_takes_new_versions_only(editor, monkeypatch):
    monkeypatch.setattr(materials, "MAX_FILES", 1)
    address = upload(editor, "hund.txt", OLD)

    refusal = editor.post("/material", file=("b.txt", NEW.encode()), region=REGION)

    assert "remove some first" in text_of(refusal)
    assert upload(editor, "b.txt", NEW, to=f"{address}/file") != address


def test_a_restore_brings_back_no_removed_or_replaced_file(editor, quoted, database, tmp_path):
    kept, removed = upload(editor, "hund.txt", OLD), upload(editor, "fragen.csv", LIST)
    use(editor, kept)
    use(editor, removed)
    new_version = upload(editor, "neu.txt", NEW, to=f"{kept}/file")
    back_up(database, tmp_path / "backup.db")
    use(editor, new_version)
    editor.form(removed, "dated").send("/remove")

    restore(tmp_path / "backup.db", database, replace=True, keep_in=tmp_path)

    assert texts(quoted()) == [NEW]
    assert editor.get(new_version).status_code == 404


class TestWithTheRealPipeline:
    @pytest.fixture
    def clock(self):
        """The retriever goes by the real date."""
        clock = Clock()
        clock.time = datetime.now(UTC)
        return clock

    def test_a_leaflet_and_a_list_are_quoted_with_their_links(self, editor, settings, database):
        use(
            editor,
            upload(editor, "h.pdf", pdf(printed("Hundesteuer", 740, size=20) + printed(OLD, 700))),
        )
        use(editor, upload(editor, "fragen.csv", LIST))
        pipeline = build_pipeline(settings, {}, MarkingTranslator())
        library = GuideLibrary(database, additions(load_settings()), fixed=load_guides([]))
        Indexer(library, pipeline.replace_guide).index_at_start()

        def quote(text):
            first = pipeline.answer(Question(text=text, region=REGION)).quotes[0]
            return first.text, first.url.partition("#")[0]

        assert quote("Wie hoch ist die Hundesteuer?") == (OLD, "/answers/material/1")
        assert quote("Wie teuer ist ein Anwohnerparkausweis?") == (
            "Er kostet 35 Euro im Jahr.",
            "/answers/material/2",
        )

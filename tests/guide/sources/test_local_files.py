import html
import json
import os
import re
import unicodedata
from collections import Counter
from datetime import date

import pytest

from omos.domain import InputError
from omos.guide.sources.local_files import SAMPLE_REGION, load_guides
from tests.support.cms import event_entry, page_entry, shared_lists
from tests.support.needs import shared_path

EXPORT = [
    page_entry("/stadt/de/alltag/", ""),
    page_entry(
        "/stadt/de/alltag/ämter/",
        "<p>Hilfe für alle.</p>",
        parent={"id": "12", "path": "/stadt/de/alltag/"},
        available_languages={"ku": {"id": 3, "path": "/stadt/ku/daire/"}},
    ),
]


def save(path, value, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=1)
    path.write_text(text, encoding=encoding)
    return path


def only_page(folder):
    (guide,) = load_guides([folder]).values()
    (page,) = guide.pages.values()
    return page


def test_an_export_gives_pages_with_their_place_in_the_guide(tmp_path):
    pages = load_guides([save(tmp_path / "export.txt", EXPORT)])["stadt"].pages
    page = pages["/stadt/de/alltag/ämter/"]

    assert pages["/stadt/de/alltag/"].lines == ()
    assert (page.language, page.title, page.parent_titles) == ("de", "Ämter", ("Alltag",))
    assert page.url == "https://integreat.app/stadt/de/alltag/ämter/"
    assert page.translations == {"kmr": "/stadt/ku/daire/"}
    assert page.updated == date(2026, 1, 5)


def test_an_export_gives_the_same_guide_however_it_was_saved(tmp_path):
    decomposed = unicodedata.normalize("NFD", json.dumps(EXPORT, ensure_ascii=False))
    save(tmp_path / "messy/de/PAGES.JSON", decomposed, "utf-16")
    save(tmp_path / "messy/de/._pages.json", "\0\0")
    save(tmp_path / "messy/README.md", "Exported in January.")
    save(tmp_path / "messy/languages.json", [{"code": "de"}])
    save(tmp_path / "messy/events.json", [event_entry("/stadt/de/events/fest/", "", "")])

    assert load_guides([tmp_path / "messy"]) == load_guides([save(tmp_path / "a.json", EXPORT)])


def test_the_version_follows_the_text_and_not_the_markup(tmp_path):
    def version(content):
        return only_page(save(tmp_path / "a.json", [page_entry("/s/de/a/", content)])).version

    assert version("<p>Es kostet 5 €.</p>") == version("<div><p>Es  kostet 5 &euro;.</p></div>")
    assert version("<p>Es kostet 5 €.</p>") != version("<p>Es kostet 6 €.</p>")


@pytest.mark.parametrize(
    ("export", "cause"),
    [
        ({"error": "Not found."}, "not an Integreat export"),
        ([], "no page with text"),
        ([1], "entry 1 is not an object"),
        ([EXPORT[1], {"path": "/s/de/a/", "title": "A"}], 'entry 2 has no "content"'),
        ([page_entry("/a/")], 'wrong "path"'),
        ([page_entry("/s/de/a/", ["x"])], 'wrong "content"'),
        ([page_entry("/s/de/a/", "<b>" * 999)], "levels deep"),
    ],
)
def test_a_wrong_export_is_refused_with_file_and_cause(tmp_path, export, cause):
    with pytest.raises(InputError, match=rf"pages\.json .*{cause}"):
        load_guides([save(tmp_path / "pages.json", export)])


def test_documents_of_every_kind_give_the_same_lines(tmp_path):
    wrapped = "Die Kaution für eine Wohnung darf nicht höher sein als drei\nKaltmieten."
    files = {
        "a.MD": f"#\xa0Kaution\n\n{wrapped}\n\n- Pass\n- Vertrag\n\nAmt\nTel. 030 23125 100",
        "b.TXT": f"Kaution\r\n\r\n{wrapped}\r\n\r\n- Pass\r\n- Vertrag\n\nAmt\nTel. 030 23125 100",
        "c.Htm": f'<html lang="en"><title>Stadt</title><nav>Start</nav><h1>Kaution</h1><p>{wrapped}'
        "<ul><li>Pass<li>Vertrag</ul><p>Amt<br>Tel. 030 23125 100</p><footer>Impressum</footer>",
    }
    for (name, text), encoding in zip(
        files.items(), ("utf-8-sig", "utf-16", "cp1252"), strict=True
    ):
        save(tmp_path / "Bad Muster" / name, text, encoding)

    pages = load_guides([tmp_path / "Bad Muster"])["bad-muster"].pages

    assert list(pages) == [f"/bad-muster/de/{name}/" for name in "abc"]
    for page in pages.values():
        assert (page.title, page.url) == ("Kaution", "")
        assert [(line.kind, line.text) for line in page.lines] == [
            ("sentence", wrapped.replace("\n", " ")),
            ("list_item", "Pass"),
            ("list_item", "Vertrag"),
            ("contact", "Amt"),
            ("contact", "Tel. 030 23125 100"),
        ]


def test_documents_in_the_same_place_are_translations(tmp_path):
    for name in ("de/wohnen/miete.md", "en/wohnen/miete.txt", "wohnen/miete.uk.html"):
        save(tmp_path / "stadt" / name, "Text.")

    page = load_guides([tmp_path / "stadt"])["stadt"].pages["/stadt/de/wohnen/miete/"]
    apart = load_guides([tmp_path / "stadt/de", tmp_path / "stadt/en"])["stadt"].pages[page.path]

    assert page.translations == {"en": "/stadt/en/wohnen/miete/", "uk": "/stadt/uk/wohnen/miete/"}
    assert page.parent_titles == ("wohnen",)
    assert apart.translations == {"en": "/stadt/en/wohnen/miete/"}


def test_a_document_that_names_no_language_is_known_by_its_text(tmp_path):
    save(tmp_path / "rent.txt", "The deposit may be at most three months of your basic rent.")
    assert only_page(tmp_path).language == "en"


def test_front_matter_describes_a_document_and_is_never_quoted(tmp_path):
    save(
        tmp_path / "a.md",
        '---\ntitle: "Rent"\nlanguage: en_GB\nurl: https://example.org/rent\n'
        "updated: 31.01.2026\nkeywords:\n  - flat\n  - lease\n---\nPay on time.",
    )
    page = only_page(tmp_path)

    assert (page.title, page.language, page.url) == ("Rent", "en", "https://example.org/rent")
    assert (page.updated, page.keywords) == (date(2026, 1, 31), "flat, lease")
    assert [line.text for line in page.lines] == ["Pay on time."]


@pytest.mark.parametrize("title", ["FAQ: Miete", "Kurs #2", 'Zum Thema "Wohnen"', "Miete [neu]"])
def test_a_title_in_front_matter_is_taken_as_it_was_typed(tmp_path, title):
    save(tmp_path / "a.md", f"---\ntitle: {title}\n---\nText.")
    assert only_page(tmp_path).title == title


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("---\nurl: javascript:alert(1)\n---\nText.", "no web address"),
        ("---\nupdated: soon\n---\nText.", "no date"),
        ("---\nlanguage: Deutsch\n---\nText.", "no language code"),
        (">" * 999 + " Text.", "levels deep"),
        ("[" * 200_000, "levels deep"),
        ("%PDF-1.7", "binary"),
    ],
    ids=["url", "date", "language", "depth", "brackets", "binary"],
)
def test_a_wrong_document_is_refused_with_file_and_cause(tmp_path, text, cause):
    save(tmp_path / "a.md", text)
    with pytest.raises(InputError, match=rf"a\.md .*{cause}"):
        load_guides([tmp_path])


def test_clutter_and_link_loops_in_a_folder_do_no_harm(tmp_path, caplog):
    for name in ("a.txt", ".git/b.txt", "__MACOSX/a.txt", "~$a.txt", "Thumbs.db", "flyer.pdf"):
        save(tmp_path / name, "Es gilt a < b und *nicht* <b>.")
    (tmp_path / "loop").symlink_to(tmp_path)

    assert [line.text for line in only_page(tmp_path).lines] == ["Es gilt a < b und *nicht* <b>."]
    assert "flyer.pdf" in caplog.text


def test_the_sample_is_marked_and_has_every_page_in_german_and_english():
    pages = load_guides([])[SAMPLE_REGION].pages

    assert Counter(page.language for page in pages.values()) == {"de": 25, "en": 25}
    for page in pages.values():
        (other,) = page.translations.values()
        assert page.title.endswith(("(Beispiel)", "(sample)"))
        assert [line.kind for line in page.lines] == [line.kind for line in pages[other].lines]


@pytest.mark.parametrize(
    ("region", "without_lines", "with_keywords"),
    [("lkaugsburg", 62, 228), ("rems-murr-kreis", 156, 0)],
)
def test_real_pages_are_quoted_word_for_word(region, without_lines, with_keywords):
    pages = load_guides([shared_path(f"data/integreat/{region}")])[region].pages

    assert sum(not page.lines for page in pages.values()) == without_lines
    assert sum(bool(page.keywords) for page in pages.values()) == with_keywords
    for entry in (entry for entries in shared_lists(region).values() for entry in entries):
        spaced = re.sub(r"</?(?:p|br|li|ul|ol|div|h\d|hr|img)\b[^>]*>", " ", entry["content"])
        visible = re.sub("[\xad\u200b\u200e]", "", html.unescape(re.sub("<[^>]*>", "", spaced)))
        visible = f" {' '.join(unicodedata.normalize('NFC', visible).split())} "
        for line in pages[entry["path"]].lines:
            # A browser draws the numbers of a list; they are not in its markup.
            assert re.sub(r"^\d+\. ", "", line.text) + " " in visible
            assert not re.match(r"Schlagworte|Key ?words", line.text)


def test_a_short_paragraph_of_a_text_file_is_no_heading(tmp_path):
    save(tmp_path / "a.txt", "Kosten\n\nEs kostet 5 €. Kinder frei\n\nMehr\n\nFragen Sie.")
    kinds = [line.kind for line in only_page(tmp_path).lines]
    assert kinds == ["sentence", "sentence", "heading", "sentence"]


def test_a_page_without_a_title_goes_by_its_address(tmp_path):
    export = save(tmp_path / "a.json", [page_entry("/s/de/erste-hilfe/", title=None)])
    assert only_page(export).title == "erste hilfe"


@pytest.mark.parametrize(
    ("edited", "saved_at"),
    [("2026-02-01", (2, 1)), ("2026-01-05", (1, 2)), ("2026-01-05", (1, 1))],
    ids=["by its pages", "by its time", "by its number"],
)
def test_of_two_downloads_in_a_folder_the_newer_is_read(tmp_path, caplog, edited, saved_at):
    old = [page_entry(f"/stadt/de/{name}/", "<p>Alt.</p>") for name in ("amt", "kurs", "gelöscht")]
    new = [{**page, "content": "<p>Neu.</p>", "last_updated": edited} for page in old[:2]]
    english = page_entry("/stadt/en/office/", "<p>Old.</p>")
    files = save(tmp_path / "pages.json", [*old, english]), save(tmp_path / "pages (1).json", new)
    for file, seconds in zip(files, saved_at, strict=True):
        os.utime(file, (seconds, seconds))

    pages = load_guides([tmp_path])["stadt"].pages

    assert {path: page.lines[0].text for path, page in pages.items()} == {
        "/stadt/de/amt/": "Neu.",
        "/stadt/de/kurs/": "Neu.",
        "/stadt/en/office/": "Old.",
    }
    assert str(files[0]) in caplog.text


def test_a_newer_export_of_one_page_replaces_only_that_page(tmp_path):
    old = [page_entry(f"/stadt/de/{number}/", "<p>Alt.</p>") for number in range(3)]
    save(tmp_path / "pages.json", old)
    save(tmp_path / "a.json", [{**old[0], "content": "Neu.", "last_updated": "2026-02-01"}])

    pages = load_guides([tmp_path])["stadt"].pages

    assert [page.lines[0].text for page in pages.values()] == ["Neu.", "Alt.", "Alt."]

from dataclasses import replace

from omos.domain import Page
from omos.guide.parser.content import read_content
from omos.guide.sections import sections_of

CARD = "<p>Marktplatz 1<br>amt@example.org</p>"


def page_of(markup):
    lines = read_content(markup, "de").lines
    return Page(path="/r/de/p/", region="r", language="de", title="T", url="", lines=lines)


def outline(markup):
    return [(s.headings, s.lines.start, s.lines.stop) for s in sections_of(page_of(markup))]


def test_headings_nest_by_rank_and_one_without_lines_joins_the_section_below():
    assert outline(
        "<p>Vorab.</p><h2>Arbeit</h2><h3>Mit Duldung</h3><p>Fragen Sie nach.</p>"
        "<p><b>Nach einem Jahr</b></p><p>Dann geht es.</p><h3>Anerkannt</h3><p>Es geht.</p>"
    ) == [
        ((), 0, 1),
        (("Arbeit", "Mit Duldung"), 1, 4),
        (("Arbeit", "Mit Duldung", "Nach einem Jahr"), 4, 6),
        (("Arbeit", "Anerkannt"), 6, 8),
    ]


def test_cards_and_asides_stay_under_the_heading_that_says_whom_they_are_for():
    assert outline(
        f"<p><b>Für Familien</b></p><p><b>Familienbüro</b></p>{CARD}"
        "<p><b>Öffnungszeiten</b><br><b>Montag:</b><br>8 bis 12 Uhr</p>"
        "<p><b>Wichtig:</b></p><p>Kommen Sie früh.</p>"
        f"<p><b>Für Ältere</b></p>{CARD}"
    ) == [(("Für Familien",), 0, 9), (("Für Ältere",), 9, 12)]


def test_each_card_of_a_bare_directory_is_a_section():
    assert outline(f"<p><b>Bücherei</b></p>{CARD}<p><b>Museum</b></p>{CARD}") == [
        (("Bücherei",), 0, 3),
        (("Museum",), 3, 6),
    ]


def test_a_folded_box_heads_only_what_it_holds():
    assert outline(
        "<p><b>Kurse</b></p><details><summary>Für Kinder</summary><p>Frei.</p>"
        "<h2>Im Sommer</h2><p>Im Park.</p></details>"
        "<details><summary>Für Eltern</summary><p>Abends.</p></details><p>Alle sind willkommen.</p>"
    ) == [
        (("Kurse", "Für Kinder"), 0, 3),
        (("Kurse", "Für Kinder", "Im Sommer"), 3, 5),
        (("Kurse", "Für Eltern"), 5, 7),
        (("Kurse",), 7, 8),
    ]


def test_footnotes_at_the_end_stand_under_no_heading():
    assert outline("<h2>A</h2><p>5 €*</p><h2>B</h2><p>9 €</p><p>* Im Monat.</p>") == [
        (("A",), 0, 2),
        (("B",), 2, 4),
        ((), 4, 5),
    ]


def test_ids_are_unique_and_survive_changes_to_other_sections():
    def ids(*parts):
        page = page_of("".join(parts))
        return {page.lines[s.lines[-1]].text: s.id for s in sections_of(page)}

    first, twin, other = (f"<h3>{h}</h3><p>{t}</p>" for h, t in ["A1", "A2", "B3"])
    before = ids(first, twin, other)
    after = ids("<p>Neu.</p>", other, twin, "<h3>C</h3><p>4</p>", first)

    assert len(set(before.values())) == 3
    assert before.items() <= after.items()
    assert len({s.id for s in sections_of(page_of(first * 3))}) == 3


def test_headings_of_unknown_rank_follow_each_other():
    page = page_of("<h2>Eins</h2><p>Text.</p><h3>Zwei</h3><p>Text.</p>")
    stored = replace(page, lines=tuple(replace(line, level=0) for line in page.lines))
    assert [s.headings for s in sections_of(stored)] == [("Eins",), ("Zwei",)]


def test_a_page_without_lines_has_no_sections():
    assert outline("") == []

import pytest

from omos.domain import InputError
from omos.guide.parser.content import content_of, read_content
from omos.guide.sources.formats import read_document


def texts(markup):
    return [line.text for line in read_content(markup, "de").lines]


def table(*rows):
    """Cells are parted by bars. "#" makes one a `th`, and ">" ends its attributes."""

    def cell(text):
        tag = "th" if text.startswith("#") else "td"
        return f"<{tag} {text.lstrip('#')}" if "span=" in text else f"<{tag}>{text.lstrip('#')}"

    return f"<table>{''.join('<tr>' + ''.join(map(cell, r.split('|'))) for r in rows)}</table>"


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        (["#Zone|#Euro", "1|30", "2|45"], ["Zone: 1; Euro: 30", "Zone: 2; Euro: 45"]),
        (["Zone|Aufschlag", "1|30"], ["Zone: 1; Aufschlag: 30"]),
        (["<b>Amt</b>|<b>Leitung</b>", "Nord|Ada"], ["Amt: Nord; Leitung: Ada"]),
        (["Kurs|Gebühr", "Malen|frei"], ["Kurs: Malen; Gebühr: frei"]),
        (["|Tag|Jahr", "Kind|2|40"], ["Kind – Tag: 2; Jahr: 40"]),
        (["Hilfe|2025|2026", "Geld|250|255"], ["Hilfe: Geld; 2025: 250; 2026: 255"]),
        (["#Kind|2 €", "#Eltern|5 €"], ["Kind: 2 €", "Eltern: 5 €"]),
        (["#Ort|#Preis|#Zeit", "Nord||8"], ["Ort: Nord; Zeit: 8"]),
        (
            ["#Personen|#1|#2", "Fläche|50|65"],
            ["Personen: 1; Fläche: 50", "Personen: 2; Fläche: 65"],
        ),
        (
            ["#Ort|#Alter|#Preis", "rowspan=2>Nord|3|10", "6|20"],
            ["Ort: Nord; Alter: 3; Preis: 10", "Ort: Nord; Alter: 6; Preis: 20"],
        ),
        (
            ["#rowspan=2>Bad|#colspan=2>Preis", "#Kind|#Eltern", "Süd|2|5", "Ost|colspan=2>frei"],
            [
                "Bad: Süd; Preis, Kind: 2; Preis, Eltern: 5",
                "Bad: Ost; Preis, Kind / Eltern: frei",
            ],
        ),
        (
            ["#Karte|#Preis", "colspan=2>Kinder", "Tag|2", "colspan=2>Eltern", "Tag|5"],
            ["Kinder – Karte: Tag; Preis: 2", "Eltern – Karte: Tag; Preis: 5"],
        ),
        (
            ["#Kurs|#Papiere", "A1|<ul><li>Pass<li>Foto</ul>", "A2|10<br>20"],
            ["Kurs: A1; Papiere: Pass, Foto", "Kurs: A2; Papiere: 10, 20"],
        ),
        (
            ["#Kurs|#Regel", "A1|Er ist frei. Kommen Sie."],
            ["Kurs: A1; Regel: Er ist frei. Kommen Sie."],
        ),
        (["<b>Zone</b>|<b>Preis 2026</b>", "1|30"], ["Zone: 1; Preis 2026: 30"]),
        (["#Stichwort|#Sinn", "Kita|Hort"], ["Stichwort: Kita; Sinn: Hort"]),
        (
            ["#Amt|#Zeit", "Kasse|<table><tr><td>Mo<td>8-12<tr><td>Fr<td>9-11</table>"],
            ["Amt: Kasse; Zeit: Mo: 8-12, Fr: 9-11"],
        ),
        (["#Alt|#Neu", "<s>5</s>|6"], ["Neu: 6"]),
    ],
)
def test_each_value_stands_with_its_headers(rows, lines):
    assert texts(table(*rows)) == lines


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        (["1|300", "2|380"], ["1 | 300", "2 | 380"]),
        (
            ["Kinder|Kostenlos", "Eltern|5 €", "Gäste|7 €"],
            ["Kinder: Kostenlos", "Eltern: 5 €", "Gäste: 7 €"],
        ),
        (["Montag|Ruhetag", "Freitag|8-12"], ["Montag: Ruhetag", "Freitag: 8-12"]),
        (["Montag|8-12|14-16", "Freitag|8-12|"], ["Montag: 8-12 | 14-16", "Freitag: 8-12"]),
        (["Leitung|Ada", "Telefon|123", "Fax|124"], ["Leitung: Ada", "Telefon: 123", "Fax: 124"]),
    ],
)
def test_values_are_not_taken_for_headers(rows, lines):
    assert texts(table(*rows)) == lines


def test_a_table_that_lays_out_a_page_is_read_cell_by_cell():
    inner = table("#Zone|#Euro", "1|30")
    columns = "<td><h3>Links</h3><p>Eins. Zwei.</p><td><p>Rechts.</p>"

    assert texts(f"<table><tr>{columns}</table>") == ["Links", "Eins.", "Zwei.", "Rechts."]
    assert texts(f"<table><tr><td>Oben<td>{inner}</table>") == ["Oben", "Zone: 1; Euro: 30"]
    assert texts(table("Wir helfen gern.|Es ist frei.")) == ["Wir helfen gern.", "Es ist frei."]
    assert texts(table("Eins. Zwei.", "Drei.")) == ["Eins.", "Zwei.", "Drei."]


def test_hidden_rows_are_left_out_and_the_foot_comes_last():
    assert texts(
        "<table><caption>Preise</caption><tfoot><tr><td>Summe<td>9</tfoot>"
        "<thead><tr><td>Teil<td>Euro</thead><tbody><tr hidden><td>Alt<td>1<tr><td>Buch<td>9</table>"
    ) == ["Preise", "Teil: Buch; Euro: 9", "Teil: Summe; Euro: 9"]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".md", "| Zone | Euro |\n|---|--:|\n| 1 | 30 |\n| 2 | 45 |"),
        (".txt", "| Zone | Euro |\n|---|--:|\n| 1 | 30 |\n| 2 | 45 |"),
        (".txt", "Zone\tEuro\n1\t30\n2\t45"),
        (".txt", "Zone    Euro\n1       30\n2       45"),
    ],
)
def test_tables_in_text_files_are_tables(suffix, text):
    lines = content_of(read_document(text, suffix).root, "de", "").lines
    assert [line.text for line in lines] == ["Zone: 1; Euro: 30", "Zone: 2; Euro: 45"]


def test_a_markdown_row_that_is_wider_than_its_header_loses_nothing():
    [line] = content_of(read_document("A|B\n-|-\n1|2|3", ".md").root, "de", "").lines
    assert line.text == "A: 1; B: 2; 3"


def test_spans_cannot_blow_a_small_page_up():
    assert texts(table("colspan=999999>Titel.", "a|b")) == ["Titel.", "a: b"]
    with pytest.raises(InputError, match="table of over"):
        texts(table("rowspan=0 colspan=100>x", *["y"] * 600))
    with pytest.raises(InputError, match="table of over"):
        texts(table(f"#{'Wort ' * 20_000}|#B", *["1|2"] * 600))

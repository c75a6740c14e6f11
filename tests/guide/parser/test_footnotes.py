import pytest

from omos.guide.parser.content import read_content


def texts(markup):
    return [line.text for line in read_content(markup, "de").lines]


def notes(markup):
    lines = read_content(markup, "de").lines
    return {line.text: [lines[i].text for i in line.footnotes] for line in lines if line.footnotes}


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        ("<sup>2</sup>", "<p><sup>2</sup>Nur werktags.</p>"),
        ("<sup>2)</sup>", "<p>2) Nur werktags.</p>"),
        ("<sup>2</sup>", "<p>2 Nur werktags.</p>"),
        ("<sup>2</sup>", "<p>Fußnote 2: Nur werktags.</p>"),
        ("²", "<p>² Nur werktags.</p>"),
        (" [2]", "<p>[2] Nur werktags.</p>"),
        ('<span style="vertical-align: super">2</span>', "<p>(2) Nur werktags.</p>"),
        ('<span style="position:relative;top:-.5em">2</span>', "<p>2) Nur werktags.</p>"),
        ('<span style="vertical-align:4px">2</span>', "<p>2) Nur werktags.</p>"),
        (
            '<a href="#_ftn2">[2]</a>',
            '<p><a href="#_ftnref2" name="_ftn2">[2]</a> Nur werktags.</p>',
        ),
        (
            '<sup><a href="#n">2</a></sup>',
            '<ol start="2"><li id="n"><p>Nur werktags. <a href="#m">↩</a></p></li></ol>',
        ),
        ('<a href="#n">2</a>', '<ul><li id="n">Nur werktags.</li></ul>'),
    ],
)
def test_a_mark_stays_apart_from_its_number_and_points_to_its_footnote(mark, note):
    markup = f"<p>Das Bad kostet 4{mark} Euro.</p><p>Es ist warm.</p>{note}"

    assert notes(markup) == {"Das Bad kostet 4 [2] Euro.": ["[2] Nur werktags."]}
    assert not any(line.links for line in read_content(markup, "de", "https://example.org/").lines)


def test_a_mark_after_the_full_stop_stays_with_its_sentence():
    assert notes(
        "<p>Es ist frei.<sup>a</sup> Kinder baden hier.<sup>1</sup><sup>2</sup> Kommen Sie!</p>"
        "<p><sup>a</sup> Montags. Nicht im Mai. <sup>1</sup> Ab sechs."
        "<br><sup>2</sup> Mit Eltern.</p>"
    ) == {
        "Es ist frei. [a]": ["[a] Montags.", "Nicht im Mai."],
        "Kinder baden hier. [1] [2]": ["[1] Ab sechs.", "[2] Mit Eltern."],
    }


def test_stars_are_marks_only_where_a_footnote_answers_them():
    assert notes(
        "<p>Es kostet 4 €*. Für Bürger*innen und LGBTIQ* ist es offen.** Kommen Sie.</p>"
        "<p>* Nur werktags.<br>**Mit Ausweis.</p>"
    ) == {
        "Es kostet 4 €*.": ["* Nur werktags."],
        "Für Bürger*innen und LGBTIQ* ist es offen.**": ["** Mit Ausweis."],
    }
    assert texts("<p>Für 4 €* gibt es:</p><p>* Tee<br>* Brot</p>")[1:] == ["Tee", "Brot"]


def test_a_repeated_label_points_to_the_next_footnote():
    assert notes("<p>Eins*</p><p>*Erste.</p><p>Zwei*</p><p>*Zweite.</p>") == {
        "Eins*": ["* Erste."],
        "Zwei*": ["* Zweite."],
    }


def test_a_mark_in_a_table_header_goes_with_every_row():
    assert notes(
        "<table><tr><th>Alter<th>Preis<sup>1</sup><tr><td>6<td>2 €"
        "<tr><td colspan=2><sup>1</sup> Pro Tag.</table>"
    ) == {"Alter: 6; Preis [1]: 2 €": ["[1] Pro Tag."]}


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("45 m<sup>2</sup> und 3m<sup>3</sup>", "45 m² und 3m³"),
        ("45 m² für 9 €/m²", "45 m² für 9 €/m²"),
        ("CO<sub>2</sub> und 12<sub>3</sub>", "CO2 und 12₃"),
        ("1<sup>1</sup>/<sub>2</sub> oder <sup>3</sup>&frasl;<sub>4</sub>", "1 1/2 oder 3⁄4"),
        ("2½ Zimmer", "2½ Zimmer"),
        ("Ab 8<sup>30</sup> Uhr für 4<sup>50</sup> €", "Ab 8³⁰ Uhr für 4⁵⁰ €"),
        ("1<sup>st</sup> floor, Name<sup>®</sup>", "1st floor, Name®"),
        ("Nur 30<sup>7</sup> oder 40<sup>8,9</sup> Euro", "Nur 30 [7] oder 40 [8] [9] Euro"),
        ("Nur 30<sup>5 Euro mehr</sup>", "Nur 30 5 Euro mehr"),
    ],
)
def test_other_raised_and_lowered_text_keeps_its_meaning(markup, text):
    page = f"<p>{markup}</p><p>Frei<sup>2</sup></p><p><sup>2</sup> Oft.</p>"

    assert texts(page)[0] == text
    assert list(notes(page)) == ["Frei [2]"]


def test_words_that_are_nudged_into_place_are_no_marks():
    assert texts('<p>Bis <span style="position:relative;top:-1px">2026</span>.</p>') == [
        "Bis 2026."
    ]

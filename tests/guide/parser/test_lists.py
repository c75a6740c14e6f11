import pytest

from omos.guide.parser.content import content_of, read_content
from omos.guide.sources.formats import read_document


def shape(markup, language="de"):
    return [(line.kind.value, line.text) for line in read_content(markup, language).lines]


@pytest.mark.parametrize(
    "bullet",
    [
        '<span style="font-family:Wingdings">§<span>&nbsp;</span></span>',
        '<font face="Wingdings">Ø</font>',
        '<span style="font-family: Symbol">·</span>',
        "<span style='font-family:\"Courier New\"'>o</span>",
        "\uf0b7\t",
        "§&nbsp;&nbsp;&nbsp; ",
        "o ",
        "➢ ",
    ],
)
@pytest.mark.parametrize("item", ["Zwei Fotos", "2 Fotos"])
def test_bullets_from_word_make_list_items(bullet, item):
    assert shape(f"<p>{bullet}{item}</p>") == [("list_item", item)]


def test_section_signs_and_the_word_o_stay():
    for text in ("§ 24 gilt.", "§\xa0 3 gilt.", "§§ 3 und 4 gelten.", "Ø 450 Euro"):
        assert shape(f"<p>{text}</p>") == [("sentence", " ".join(text.split()))]
    assert shape("<p>§ Ihren Ausweis</p>") == [("list_item", "Ihren Ausweis")]
    assert shape("<p>o Jobcenter</p>", "pt") == [("sentence", "o Jobcenter")]


@pytest.mark.parametrize(
    ("markup", "labels"),
    [
        ("<ol><li>x<li>x", "1. 2."),
        ('<ol start="3"><li>x<li value="7">x<li>x', "3. 7. 8."),
        ("<ol reversed><li>x<li>x", "2. 1."),
        ('<ol type="a" start="26"><li>x<li>x', "z. aa."),
        ('<ol style="list-style-type: upper-roman" start="4"><li><p>x</p>', "IV."),
        ("<ol><li hidden>y<li><s>y</s><li>x", "2."),
        ('<ol style="list-style: none"><li>x', ""),
    ],
)
def test_items_have_the_numbers_that_a_visitor_sees(markup, labels):
    assert " ".join(text.removesuffix("x").strip() for _, text in shape(markup)) == labels


def test_a_letter_stays_with_its_item():
    assert shape('<ol type="a"><li>Der Pass gilt. Das reicht.') == [
        ("list_item", "a. Der Pass gilt."),
        ("list_item", "Das reicht."),
    ]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("1. Januar\n6. Januar\n1. Mai\n1. Juni", ["1. Januar", "6. Januar", "1. Mai", "1. Juni"]),
        ("1. Kommen\n1. Warten", ["1. Kommen", "2. Warten"]),
        ("- Pass\n- Foto\nDanach warten Sie.", ["Pass", "Foto", "Danach warten Sie."]),
        ("Für Bürger*innen und Kund*innen.", ["Für Bürger*innen und Kund*innen."]),
        ("Nur 5[^preis] Euro.\n\n[^preis]: Täglich", ["Nur 5 [1] Euro.", "[1] Täglich"]),
        ("Nur 5 Euro*\n\n* Täglich", ["Nur 5 Euro*", "* Täglich"]),
    ],
)
def test_markdown_keeps_the_numbers_and_stars_that_were_typed(text, lines):
    assert [
        each.text for each in content_of(read_document(text, ".md").root, "de", "").lines
    ] == lines


@pytest.mark.parametrize(
    "markup",
    [
        "<ul><li>Kinder<ul><li>2 €</ul><li>Eltern<ul><li>5 €<ul><li>bar</ul></ul></ul>",
        "<ul><li>Kinder</li><ul><li>2 €</ul><li>Eltern</li><ul><li>5 €<ul><li>bar</ul></ul></ul>",
        "".join(
            f'<p style="mso-list:l0 level{level} lfo1">· {text}</p>'
            for level, text in [(1, "Kinder"), (2, "2 €"), (1, "Eltern"), (2, "5 €"), (3, "bar")]
        ),
    ],
)
def test_a_nested_item_knows_the_items_above_it(markup):
    lines = read_content(markup, "de").lines
    assert [(line.text, line.parents) for line in lines] == [
        ("Kinder", ()),
        ("2 €", (0,)),
        ("Eltern", ()),
        ("5 €", (2,)),
        ("bar", (2, 3)),
    ]

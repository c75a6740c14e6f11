import pytest

from omos.guide.parser.content import read_content


def texts(markup):
    return [line.text for line in read_content(markup, "de").lines]


@pytest.mark.parametrize(
    "old",
    [
        "<s>20</s>",
        '<span style="TEXT-DECORATION: underline line-through !important">20</span>',
        '<span style="text-decoration-line:line-through">20</span>',
        '<span class="alt">20</span>',
        "<i><b>20</b></i>",
        '<span id="weg">20</span>',
        '<span style="mso-hide:all">20</span>',
        '<span style="position:absolute; left:-9999px">20</span>',
        '<span style="opacity:0.0">20</span>',
    ],
)
def test_struck_out_and_hidden_text_is_not_quoted(old):
    sheet = (
        "<style>p .alt, i > b {text-decoration: line-through} ??? {} #weg {display:none}</style>"
    )
    assert texts(f"{sheet}<p>Es kostet {old}30 Euro.</p>") == ["Es kostet 30 Euro."]


def test_striking_text_out_fuses_nothing():
    assert texts("<p>Raum 1<del> oder </del>2 im Ha<s>a</s>us<s> A</s>.</p>") == [
        "Raum 1 2 im Haus."
    ]


@pytest.mark.parametrize(
    "markup",
    [
        "<style>@media print {p {display:none}}</style><p>Da.</p>",
        '<style>.x {display:none} .x.open {display:block}</style><p class="x">Da.</p>',
        '<style>.x {display:none}</style><p class="x" style="display:block">Da.</p>',
        '<style>p::before {display:none}</style><p style="font-size:0.9em">Da.</p>',
        '<p hidden="until-found">Da.</p>',
    ],
)
def test_what_a_visitor_can_see_or_unfold_is_quoted(markup):
    assert texts(markup) == ["Da."]


def test_an_accordion_keeps_its_titles_and_panels():
    assert texts(
        '<h3><button aria-expanded="false" aria-controls="a">Wer zahlt?</button></h3>'
        '<div id="a" hidden>Das Amt.<button>Drucken</button></div>'
    ) == ["Wer zahlt?", "Das Amt."]


def test_spans_that_are_set_apart_do_not_run_together():
    span = '<span style="display:{}">{}</span>'.format
    assert texts(span("block", 1) + span("block", 2)) == ["1", "2"]
    assert texts(span("inline-block", "Zone") + span("inline-block", 2)) == ["Zone 2"]


@pytest.mark.parametrize(
    "columns",
    [
        "2&nbsp; &nbsp;380",
        "<b>2</b>\t380",
        "2&emsp;380",
        '2<span style="mso-tab-count:1">&nbsp;&nbsp; </span>380',
        '<span style="float:left">2</span>380',
        '2<span style="margin-left:4em">380</span>',
        '<div style="display:flex"><span>2</span><span>380</span></div>',
        "<pre><b>2</b>\t380</pre>",
        '<div role="table"><div role="row"><span role="cell">2</span><span role="cell">380</span>',
    ],
)
def test_numbers_in_columns_do_not_read_as_one(columns):
    assert texts(columns) == ["2 | 380"]


@pytest.mark.parametrize("space", [" ", "&nbsp;", "&thinsp;", "\n\t\t", "   "])
def test_a_number_with_a_space_in_it_stays_one(space):
    assert texts(f"<p>Bis 2{space}380 Euro.</p>") == ["Bis 2 380 Euro."]


@pytest.mark.parametrize(
    "mark",
    [
        "<small>{}</small>",
        '<span style="font-size:8pt;vertical-align:top">{}</span>',
        '<span class="footnote-ref">{}</span>',
    ],
)
def test_a_small_mark_stays_out_of_the_number_before_it(mark):
    assert texts(f"<p>Ab {mark.format(6)} sind es 40{mark.format(1)} Euro.</p>") == [
        "Ab 6 sind es 40 [1] Euro."
    ]


def test_an_initial_stays_in_its_word_and_a_symbol_is_read_as_it_is_drawn():
    assert texts(
        '<p><span style="float:left">K</span>inder <font face="Symbol">£</font> 6 sind frei.</p>'
    ) == ["Kinder ≤ 6 sind frei."]


def test_a_button_is_read_where_it_is_a_link():
    (line,) = read_content(
        '<a href="https://example.org/t"><button>Termin</button></a>', "de"
    ).lines
    assert [(link.text, link.url) for link in line.links] == [("Termin", "https://example.org/t")]

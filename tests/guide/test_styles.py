import pytest

from omos.guide.content import read_content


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

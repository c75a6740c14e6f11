import html
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from omos.domain import InputError
from omos.guide.parser.content import read_content
from omos.guide.parser.html_tree import MAX_HTML_DEPTH, MAX_PAGE_CHARACTERS

BODY = "<p>Wir helfen gern.</p>"


def shape(markup):
    return [(line.block, line.kind.value, line.text) for line in read_content(markup, "de").lines]


def texts(markup, language="de"):
    return [line.text for line in read_content(markup, language).lines]


def test_headings_paragraphs_and_lists_keep_their_shape():
    assert shape(
        "<h3>&nbsp;</h3><h3>Kurs</h3><p>Er ist gratis. Kommen Sie!</p>"
        "<p><strong>Was</strong> <b>brauche ich?</b></p>"
        "<ul><li><p>Den Pass. Er muss gelten.</p><p>Oder den Ausweis.</p>"
        "<ul><li>Kopie</li></ul></li></ul><p>• Stift<br>• Heft</p>"
    ) == [
        (0, "heading", "Kurs"),
        (1, "sentence", "Er ist gratis."),
        (1, "sentence", "Kommen Sie!"),
        (2, "heading", "Was brauche ich?"),
        (3, "list_item", "Den Pass."),
        (3, "list_item", "Er muss gelten."),
        (3, "list_item", "Oder den Ausweis."),
        (4, "list_item", "Kopie"),
        (5, "list_item", "Stift"),
        (6, "list_item", "Heft"),
    ]


def test_a_bold_warning_and_a_tip_behind_the_pin_icon_stay_sentences():
    assert shape(
        "<p><b>Unterschreiben Sie nichts!</b></p>"
        '<p><img src="/pin.svg"> Viele Termine können Sie auch online machen.</p>'
    ) == [
        (0, "sentence", "Unterschreiben Sie nichts!"),
        (1, "sentence", "Viele Termine können Sie auch online machen."),
    ]


def test_contact_details_are_lines_of_one_block():
    assert shape(
        '<p><b>Bürgerbüro</b><br>Empfang<br><img src="/pin.svg">Am Markt'
        '<br><img src="/002-call-answer.png"><a href="tel:1">030 23125 100</a>'
        '<img src="/email.svg">amt@example.org<br>Mo. bis Fr. 8.00 - 12.00 Uhr</p>'
    ) == [
        (0, "heading", "Bürgerbüro"),
        (1, "contact", "Empfang"),
        (1, "contact", "Am Markt"),
        (1, "contact", "030 23125 100"),
        (1, "contact", "amt@example.org"),
        (1, "contact", "Mo. bis Fr. 8.00 - 12.00 Uhr"),
    ]


def test_contact_cards_tables_and_details_become_readable_lines():
    assert shape(
        '<div class="contact-card notranslate"><a href="/c/1" style="display: none">Contact</a>'
        "<h4>Sozialamt</h4><p>Marktplatz 1</p><p><a>amt@example.org</a></p></div>"
        "<table><tr><th>Kurs</th><th>Preis</th></tr><tr><td><p>A1</p></td><td>20 €</td></tr>"
        "</table><details><summary>Wer zahlt?</summary><div>Das Amt zahlt.</div></details>"
    ) == [
        (0, "heading", "Sozialamt"),
        (1, "contact", "Marktplatz 1"),
        (1, "contact", "amt@example.org"),
        (2, "list_item", "Kurs: A1; Preis: 20 €"),
        (3, "heading", "Wer zahlt?"),
        (4, "sentence", "Das Amt zahlt."),
    ]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p>Kinder<b>geld</b> <i>f&#252;r</i>&nbsp;al\u00adle\u200b</p>", ["Kindergeld für alle"]),
        ("<p>Sie brauchen einen<br>Pass und müssen<br>warten.</p>", [
            "Sie brauchen einen Pass und müssen warten."
        ]),
        ("<p>Es ist <span hidden>nicht </span>frei.<script>x()</script></p>", ["Es ist frei."]),
        ("<style>p{}</style><!-- alt --><p>Preis: <del>5</del> 6 €</p>", ["Preis: 6 €"]),
        ("<div>Eins<p>Zwei</div></body></html>Drei", ["Eins", "Zwei", "Drei"]),
        ("<p>می\u200cتوانید</p>", ["می\u200cتوانید"]),
        ("<p>\x1b[32m5 Euro\x1b[0m</p>", ["5 Euro"]),
        ("<!-- nothing -->", []),
    ],
)  # fmt: skip
def test_lines_are_what_a_visitor_reads(markup, expected):
    assert texts(markup) == expected


@pytest.mark.parametrize(
    "keyword_line",
    [
        "<p><em>Schlagworte: Miete, Wohnung, Umzug</em></p>",
        "<p>Key words :<em>Miete, Wohnung, Umzug</em></p>",
        "<h4>Suchbegriffe</h4><p>Miete, Wohnung, Umzug</p>",
        "<p>Stichwörter:</p><ul><li>Miete</li><li>Wohnung</li><li>Umzug</li></ul>",
        "<p>Ключові слова:<br>Miete, Wohnung, Umzug</p>",
        "<p>Miete, Wohnung, Umzug</p>",
        '<p style="font-size: 0px">Miete, Wohnung, Umzug</p>',
    ],
)
def test_keywords_are_kept_for_search_and_never_quoted(keyword_line):
    content = read_content(BODY + keyword_line, "de")
    assert [line.text for line in content.lines] == ["Wir helfen gern."]
    assert content.keywords == "Miete, Wohnung, Umzug"


@pytest.mark.parametrize(
    "ending",
    [
        "<p>Suchbegriff: Müttergesundheit</p>",
        "<p>Deutsch, Englisch, Arabisch</p>",
        "<p>Montag, Dienstag, Freitag</p>",
        "<p>Rathaus, Marktplatz 1, Musterstadt</p>",
        "<p>zuständig für Nordheim, Südheim, Westheim</p>",
        "<p>Bringen Sie mit:</p><p>Pass, Foto, Mietvertrag</p>",
    ],
)
def test_lists_that_inform_are_not_taken_for_keywords(ending):
    content = read_content(BODY + ending, "de")
    assert content.keywords == ""
    assert ending.endswith(f"{content.lines[-1].text}</p>")


def test_a_notice_in_any_language_is_dropped_and_the_text_around_it_stays():
    notice = (
        "<p>Ця сторінка доступна такими мовами:</p><ul>"
        '<li><a href="https://integreat.app/stadt/de/miete/">Deutsch</a></li>'
        '<li><a href="https://integreat.app/stadt/ti/x/">ትግርኛ</a></li></ul>'
    )
    assert texts(notice, "uk") == []
    assert texts(f"<p>Раз.</p>{notice}<p>Два.</p>", "uk") == ["Раз.", "Два."]


def test_a_list_of_links_to_german_pages_is_no_notice():
    links = '<p>See also:</p><ul><li><a href="https://integreat.app/stadt/de/x/">Rent</a></li></ul>'
    assert texts(links, "en") == ["See also:", "Rent"]


def test_pages_are_refused_only_beyond_the_limits():
    assert texts("<div>" * (MAX_HTML_DEPTH - 5) + "tief") == ["tief"]
    for depth in (MAX_HTML_DEPTH, 100_000):
        with pytest.raises(InputError, match="levels deep"):
            texts("<div>" * depth + "tief")
    with pytest.raises(InputError, match="characters"):
        texts("a" * (MAX_PAGE_CHARACTERS + 1))


WORDS = st.sampled_from(
    [
        "Das",
        "Amt",
        "für",
        "hilft.",
        "z.",
        "B.",
        "1.",
        "Mai",
        "„Ja!“",
        "(so)",
        "a<b",
        "&amp;",
        "دورة؟",
    ]
)
PARAGRAPHS = st.lists(st.lists(WORDS, min_size=1, max_size=12), min_size=1, max_size=5)
INLINE = st.sampled_from(["{}", "<em>{}</em>", '<a href="/x">{}</a>', "{}\u00ad", "{}<!-- c -->"])
SPACES = st.sampled_from([" ", "&nbsp;", "\r\n", " <span hidden>geheim</span> ", "<br>"])
BLOCKS = st.sampled_from(
    ["<p>{}</p>", "<h3>{}</h3>", "<ul><li>{}</ul>", "<table><tr><td>{}</table>", "<div>{}</div>"]
)


@given(PARAGRAPHS, st.data())
def test_lines_hold_every_visible_word_once_and_in_order(paragraphs, data):
    def marked_up(word):
        word = unicodedata.normalize(data.draw(st.sampled_from(["NFC", "NFD"])), word)
        cut = data.draw(st.integers(0, len(word)))
        head = data.draw(INLINE).format(html.escape(word[:cut]))
        return head + html.escape(word[cut:]) + data.draw(SPACES)

    markup = "".join(data.draw(BLOCKS).format("".join(map(marked_up, p))) for p in paragraphs)
    lines = read_content(markup, "de").lines

    assert " ".join(line.text for line in lines) == " ".join(" ".join(p) for p in paragraphs)
    assert [line.block for line in lines] == sorted(line.block for line in lines)


TAG_SOUP = st.sampled_from(
    ["<p>", "</p>", "<li>", "<tr>", "<td>", "<b>", "<br>", "<pre>", "<", "&#0;", "&#1;", "&#xd800;",
     "<img>", "<p hidden>", "<!--", "Keywords:", "• ", ". ", "\ud800", "<![CDATA[", "<?x"]
)  # fmt: skip


@given(st.lists(TAG_SOUP | st.text(max_size=12)), st.sampled_from(["de", "en", "ar", "zh-cn", "x"]))
def test_any_markup_gives_clean_lines(parts, language):
    for text in texts("".join(parts), language):
        assert text
        assert text == " ".join(text.encode().decode().split())

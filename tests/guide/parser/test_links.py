import pytest

from omos.domain import Link
from omos.guide.parser.content import read_content

PAGE = "https://example.org/stadt/de/pass/"


def links(markup, url=PAGE):
    return [line.links for line in read_content(markup, "de", url).lines]


@pytest.mark.parametrize(
    ("href", "url"),
    [
        (" HTTPS://example.com/a b.pdf ", "https://example.com/a%20b.pdf"),
        ("../antrag/?a=1&amp;b=2", "https://example.org/stadt/de/antrag/?a=1&b=2"),
        ("//example.com/x", "https://example.com/x"),
        ("#kosten", f"{PAGE}#kosten"),
        ("www.example.com", "https://www.example.com"),
        ("mailto:amt@example.org?subject=Pass", "mailto:amt@example.org?subject=Pass"),
        ("tel:%20+49 (0)30 23125-100", "tel:+493023125100"),
        ("javascript:alert(1)", None),
        ("java&#10;script:alert(1)", None),
        ("data:text/html,x", None),
        ("file:///C:/antrag.doc", None),
        ("http://[", None),
        ("#", None),
    ],
)
def test_only_web_mail_and_phone_addresses_are_passed_on(href, url):
    assert links(f'<p>Es steht <a href="{href}">hier</a>.</p>') == [
        (Link("hier", url),) if url else ()
    ]


def test_a_relative_link_needs_the_address_of_its_page():
    assert links('<a href="antrag.pdf">Antrag</a>', "") == [()]


def test_each_sentence_has_the_links_within_it():
    assert links(
        '<p>• Erst <a href="/a">das <b>Form</b>ular </a>lesen. Ohne Link. Dann <a href="/b">senden.'
        " Warten</a> Sie.</p>"
    ) == [
        (Link("das Formular", "https://example.org/a"),),
        (),
        (Link("senden.", "https://example.org/b"),),
        (Link("Warten", "https://example.org/b"),),
    ]


def test_typed_addresses_are_links_too():
    assert links("<p>Schreiben Sie an amt@example.org (siehe www.example.org/amt).</p>") == [
        (
            Link("amt@example.org", "mailto:amt@example.org"),
            Link("www.example.org/amt", "https://www.example.org/amt"),
        )
    ]


def test_a_changed_address_changes_the_version():
    old, new = (read_content(f'<a href="/{name}">hier</a>', "de", PAGE) for name in "ab")
    assert old.version([]) != new.version([])

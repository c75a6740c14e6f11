import pytest

from omos.guide.parser.content import content_of, read_content
from omos.guide.sources.formats import read_document

# A bar marks where the source cuts a sentence in two.
PAGE = [
    ("heading", "Werkzeug leihen"),
    ("sentence", "Im Leihladen bekommen Sie Werkzeug für Ihre Wohnung."),
    ("sentence", "Die Ausleihe dauert ca.|14 Tage."),
    ("sentence", "Den Antrag stellen Sie beim|Bürgerbüro."),
    ("sentence", "Sie möchten selbst etwas spenden?"),
    ("sentence", "Dann bringen Sie es einfach bei uns vorbei."),
    ("heading", "Was muss ich mitbringen?"),
    ("sentence", "Bei der ersten Ausleihe brauchen wir:"),
    ("list_item", "Ihren Ausweis"),
    ("list_item", "eine Meldebescheinigung, die nicht älter als ein halbes Jahr ist"),
    ("list_item", "Pfand"),
    ("sentence", "Ohne diese Dinge können wir nichts verleihen."),
    ("sentence", "Mehr erfahren"),
    ("heading", "Angebote für Jugendliche"),
    ("sentence", "Bis zum 18.|Geburtstag ist die Ausleihe kostenlos."),
    ("contact", "Leihladen Nord"),
    ("contact", "Lindenstraße 4"),
    ("contact", "laden@example.org"),
    ("contact", "Montag 10:00 - 12:00"),
]
ROWS = [row for _, text in PAGE for row in text.split("|")] + ["Bohrer, Säge, Leiter"]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".html", "".join(f"<p>{row}</p>" for row in ROWS)),
        (".html", "<br>".join(ROWS)),
        (".txt", "\n".join(ROWS)),
        (".txt", "\n\n".join(ROWS)),
        (".md", "\n".join(ROWS)),
    ],
    ids=["paragraphs", "breaks", "text", "spaced text", "markdown"],
)
def test_a_page_of_bare_lines_gets_headings_lists_and_contacts(suffix, text):
    content = content_of(read_document(text, suffix).root, "de", "")

    assert [(line.kind.value, line.text) for line in content.lines] == [
        (kind, text.replace("|", " ")) for kind, text in PAGE
    ]
    assert content.keywords == "Bohrer, Säge, Leiter"
    assert len({line.block for line in content.lines[-4:]}) == 1


def test_nothing_is_inferred_where_editors_marked_the_headings():
    text = "<p>Vorab.</p><p>Kurze Zeile</p><p>Darunter steht ein ganzer Satz.</p>"

    assert [line.level for line in read_content(text, "de").lines] == [0, 8, 0]
    marked = read_content(f"{text}<h3>Titel</h3><p><b>Fett</b></p>", "de")
    assert [line.level for line in marked.lines] == [0, 0, 0, 3, 7]

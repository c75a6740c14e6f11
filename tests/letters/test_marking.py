from random import Random

import pypdfium2
import pytest

from benchmarks.letters.printing import invented_letters, printed
from omos.domain import Legibility
from omos.letters.figures import implausible
from omos.letters.letter import PageText, PrintedParagraph
from omos.letters.marking import mark
from omos.letters.page_reader import page_text
from omos.store.readings import MarkKind
from tests.support import office_files

HEAD = ("Jobcenter Musterstadt", "Datum: 03.02.2026", "Ihr Antrag", "Guten Tag,")


def page(*texts):
    paragraphs = (PrintedParagraph(text=text, top=0.5) for text in texts)
    return PageText(legibility=Legibility.READ, paragraphs=tuple(paragraphs))


def marked(*texts):
    return [(each.text, " ".join(each.kinds)) for each in mark([page(*HEAD, *texts)]).marks[2:]]


@pytest.mark.parametrize("letter", invented_letters("development"), ids=lambda each: each.subject)
@pytest.mark.parametrize("layout", range(3))
def test_a_pdf_is_quoted_to_the_letter_in_any_layout(letter, layout):
    pdf = printed(letter, Random(f"{letter.subject} {layout}"))

    read = mark([page_text(pdf, index) for index in range(len(pypdfium2.PdfDocument(pdf)))])

    texts = [each.text for each in read.marks]
    assert texts[:2] == [letter.sender, letter.subject]
    assert letter.deadline in texts
    assert read.enclosure.is_high_stakes == letter.is_high_stakes
    assert read.language == ("en" if letter.is_english else "de")


@pytest.mark.parametrize(
    ("sentence", "kinds"),
    [
        ("Zahlen Sie nach § 3 Abs. 1 Nr. 2 bis zum 15. März 2026.", "deadline"),
        ("Klage ist innerhalb eines Monats nach Bekanntgabe zu erheben.", "deadline"),
        ("Antworten Sie binnen zwei Wochen.", "deadline"),
        ("Änderungen sind unverzüglich mitzuteilen.", "deadline"),
        ("Wir setzen Ihnen eine Frist von 14 Tagen.", "deadline"),
        ("Hören wir nicht in zehn Tagen von Ihnen, vergeben wir den Platz.", "deadline"),
        ("Als Vorlagetermin ist der 25.02.26 notiert.", "deadline"),
        ("Sie haben den Kurs nach sieben Monaten abgeschlossen.", None),
        ("You have 14 days to pay €1,170.00.", "deadline sum"),
        ("Zahlen Sie 25,- Euro[?] bis zum 15.O3.2026[?].", "deadline sum"),
        ("Ihr Termin ist am 12.05.2026 um 9 Uhr.", "appointment"),
        ("Sie erhalten ab dem 01.04.2026 monatlich 563 Euro.", "sum"),
        ("Sie haben am 12.01.2026 einen Antrag gestellt.", None),
        ("Wir beziehen uns auf unser Schreiben vom 12.01.2026.", None),
        ("Sie erreichen uns Montag bis Freitag von 8 bis 12 Uhr.", None),
        ("Rufen Sie im Notfall sofort die 112 an.", None),
        ("Die Wohnung hat 54,30 m² Wohnfläche.", None),
    ],
)
def test_only_sentences_with_a_deadline_an_appointment_or_a_sum_are_marked(sentence, kinds):
    found = marked(f"Wir danken Ihnen. {sentence} Das ist alles.")

    assert found == ([(sentence, kinds)] if kinds else [])


def test_a_sentence_goes_on_past_a_date_that_is_set_apart():
    parts = ("Wir laden Sie ein am", "Donnerstag, 19.02.2026, 10:30 Uhr", "in Zimmer 12.")

    assert marked(*parts) == [(" ".join(parts), "appointment")]


def test_no_sentence_is_joined_across_a_page_that_was_not_read():
    first, last = page(*HEAD, "Bitte zahlen Sie die offene Miete bis zum"), page("30.04.2026 ein.")
    blurred = PageText(legibility=Legibility.BLURRED)

    assert "Miete bis zum 30.04.2026" in mark([first, last]).marks[-1].text
    assert not any("Miete" in each.text for each in mark([first, blurred, last]).marks)


def test_a_decision_in_one_line_paragraphs_keeps_its_head():
    parts = (
        ("Bundesamt für Migration und Flüchtlinge", "Außenstelle Lindenau, Kasernenweg 4, Haus 12"),
        ("Herrn", "Omar Beispiel", "04179 Lindenau"),
        ("Bescheid",),
        ("In dem Asylverfahren ergeht folgende Entscheidung:",),
        ("Der Antrag auf Zuerkennung von Schutz wird als offensichtlich unbegründet abgelehnt.",),
    )
    lines = [line for part in parts for line in (*part, "")]
    content = (office_files.printed(line, 790 - 14 * row) for row, line in enumerate(lines) if line)

    read = mark([page_text(office_files.pdf(b"".join(content)), 0)])

    assert [each.text for each in read.marks] == [parts[0][0], "Bescheid"]


@pytest.mark.parametrize("filler", [0, 160_000])
def test_among_countless_figures_the_last_pages_appeal_is_still_quoted(filler):
    appeal = "Sie können binnen zwei Wochen Klage erheben."
    rows = [f"Rate {n} beträgt {n},00 Euro. Zahlen Sie binnen {n} Tagen." for n in range(2, 40)]
    first = page(*HEAD, *rows, "Und so weiter. " * (filler // 15))

    read = mark([first, *[page()] * 18, page(appeal)])

    assert [each.kinds for each in read.marks[2:]] == [(MarkKind.DEADLINE,)] * 30
    assert read.marks[-1].text == appeal


def test_the_head_is_found_on_whichever_photo_has_it():
    sender = mark([page("Das ist die zweite Seite."), page(*HEAD)]).marks[0]

    assert (sender.text, sender.kinds, sender.page) == (HEAD[0], (MarkKind.SENDER,), 1)


@pytest.mark.parametrize(
    ("sentence", "is_high_stakes"),
    [
        ("Ihr Antrag wird abgelehnt.", True),
        ("Ohne Nachweis kann Ihr Antrag abgelehnt werden.", False),
        ("Die Abschiebung wird angedroht.", True),
        ("Die Aussetzung der Abschiebung wird verlängert.", False),
        ("Sie müssen die Wohnung räumen.", True),
        ("Die Räumung des Gehwegs ist Sache der Mieter.", False),
        ("Sie können Widerspruch einlegen.", True),
        ("Gegen die Verarbeitung Ihrer Daten können Sie Widerspruch einlegen.", False),
        ("You may appeal against this decision.", True),
        ("Sie können dem Anspruch binnen zwei Wochen widersprechen.", True),
        ("Der Teilnahme an Umfragen können Sie widersprechen.", False),
        ("Hiermit kündigen wir den mit Ihnen geschlossenen Vertrag.", True),
        ("Hiermit kündigen wir Arbeiten in Ihrer Wohnung an.", False),
        ("Ich bin beauftragt, Sie aus dem Besitz der Wohnung zu setzen.", True),
        ("Ich beabsichtige, Ihre Aufenthaltserlaubnis nicht zu verlängern.", True),
        ("Ohne Pass kann Ihre Aufenthaltserlaubnis nicht verlängert werden.", False),
        ("Sie müssen Deutschland bis Ende März verlassen.", True),
        ("Die Kosten können wir leider nicht übernehmen.", True),
        ("Die Zahlung wird ab März eingestellt.", True),
        ("Wir werden Ihren Strom abstellen lassen.", True),
        ("Am Montag wird das Wasser für eine Stunde abgestellt.", False),
        ("Sie müssen Deutschland nicht verlassen.", False),
        ("Sie müssen ausreisen.", True),
        ("Sie müssen die Unterkunft bis Freitag verlassen.", True),
        ("Sie müssen die Unterkunft bei Feueralarm verlassen.", False),
        ("Die Zahlung haben wir in Ihr Online-Konto eingestellt.", False),
        ("Fahrtkosten können nicht erstattet werden.", False),
        ("Die Bewilligung hebe ich ab April auf.", True),
        ("Bitte heben Sie diesen Bescheid gut auf.", False),
        ("Wir stellen die Zahlung vorläufig ein.", True),
        ("Wir stellen Sie zum Juni ein.", False),
        ("Wir bedauern, Ihnen keinen günstigeren Bescheid geben zu können.", True),
        ("Liegt der Nachweis nicht vor, kann Ihr Antrag abgelehnt werden.", False),
        ("Eine Zulassung ist in Ihrem Fall nicht möglich.", True),
        ("Eine Kinderbetreuung ist leider nicht möglich.", False),
        ("Sie erhalten deshalb kein Elterngeld.", True),
        ("Ab Oktober erhalten Sie nur noch eingeschränkte Leistungen.", True),
        ("Leider hatte unser Eilantrag keinen Erfolg.", True),
        ("Sie werden nach Kroatien überstellt.", True),
        ("Ihr Nutzungsverhältnis endet am 15. Juni.", True),
        ("Den Beteiligten steht die Beschwerde an das Oberverwaltungsgericht zu.", True),
        ("We are unable to grant your application.", True),
        ("Ihr Pfändungsschutzkonto", False),
        ("Pfändungs- und Überweisungsbeschluss", True),
        ("Eine Pfändung lässt sich durch Raten vermeiden.", False),
    ],
)
def test_high_stakes_are_told_from_their_look_alikes(sentence, is_high_stakes):
    assert mark([page(*HEAD, sentence)]).enclosure.is_high_stakes == is_high_stakes


@pytest.mark.parametrize(
    ("right", "misread"),
    [
        ("28.02.2026", "29.02.2026"),
        ("15.03.2026", "15.O3.2026"),
        ("15.03.2026", "15.03.226"),
        ("15.03.2026", "1503.2026"),
        ("15.03.2026", "1 .03.2026"),
        ("Montag, 16.03.2026", "Montag, 18.03.2026"),
        ("6. November 2026", "6. Novernber 2026"),
        ("24. Januar", "24, Januar"),
        ("1.184,37 €", "1.18437 €"),
        ("184,37 €", "18437 €"),
        ("18,36 EUR", "18.36 EUR"),
        ("64,74 €", "64,74 ("),
        ("9:30 Uhr", "9:80 Uhr"),
    ],
)
def test_a_figure_that_no_office_would_write_is_doubted(right, misread):
    assert not implausible(f"bis {right} bei uns", "de")
    assert implausible(f"bis {misread} bei uns", "de")

"""Replies with headings, links and choices."""

from datetime import date

import lxml.html

from omos.answering import notices
from omos.domain import Choice, LineKind, Link, Outcome, Quote, Reply

FORM = "https://example.org/formular.pdf"
_SITE = "https://example.org"
# As a message of its own, the second would be an emergency.
CHOICES = (
    Choice(label="Kaution", path="/musterstadt/de/miete/", url=f"{_SITE}/miete/", need="deposit"),
    Choice(label="Ich werde geschlagen", path="/gewalt/", url=f"{_SITE}/gewalt/", section="hilfe"),
)

_IN_ARABIC = {
    "Bürger der EU": "مواطنو الاتحاد الأوروبي",
    "Mit Duldung › Arbeitserlaubnis": "مع إقامة تسامح (Duldung) › تصريح العمل",
    "Sie dürfen sofort arbeiten.": "يحق لك العمل فورًا.",
    "Sie brauchen eine Erlaubnis.": "تحتاج إلى تصريح.",
    "Das Formular finden Sie hier.": "تجد الاستمارة هنا.",
    "Das Amt für Migration berät Sie.": "يقدم لك Amt für Migration المشورة.",
    "Telefon: 030 23125 110": "الهاتف: 030 23125 110",
}


def sectioned_answer(language="de"):
    """Two groups' sections of one page, and a second page. In Arabic it is machine-translated."""
    shown = _IN_ARABIC if language == "ar" else {}

    def quote(title, line, heading, text, *links, kind=LineKind.SENTENCE):
        return Quote(
            text=shown.get(text, text),
            original=text,
            path=f"/{title.lower()}/",
            title=title,
            url=f"{_SITE}/{title.lower()}/",
            kind=kind,
            block=line,
            line=line,
            original_language="de",
            machine_translated=bool(shown),
            updated=date(2024, 2, 1),
            heading=shown.get(heading, heading),
            original_heading=heading if shown else None,
            links=links,
        )

    tolerated = "Mit Duldung › Arbeitserlaubnis"
    script = Link("Erlaubnis", "javascript:alert(1)")
    office, phone = Link("Migration", f"{_SITE}/amt/"), Link("030 23125 110", "tel:03023125110")
    quotes = (
        quote("Arbeit", 1, "Bürger der EU", "Sie dürfen sofort arbeiten."),
        quote("Arbeit", 5, tolerated, "Sie brauchen eine Erlaubnis.", script),
        quote("Arbeit", 6, tolerated, "Das Formular finden Sie hier.", Link("hier", FORM)),
        quote("Beratung", 0, None, "Das Amt für Migration berät Sie.", office),
        quote("Beratung", 1, None, "Telefon: 030 23125 110", phone, kind=LineKind.CONTACT),
    )
    message = notices.depends_on_status_notice(language)
    return Reply(outcome=Outcome.ANSWER, language=language, message=message, quotes=quotes)


def parsed(content):
    return lxml.html.fragment_fromstring(content, create_parent="div")

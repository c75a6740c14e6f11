from dataclasses import replace

from playwright.sync_api import expect

from omos.domain import Line, PageLink
from tests.gateway.chat.visitor import answer, set_region
from tests.support.chat import add_account, counselor_says
from tests.support.stages import GREETING

HOSTILE = "</script><img src=x onerror=alert(1)><b>\"'&amp; {{ 7*7 }} javascript:alert(1)"
LINKS = {
    "Telefon: 0821 3102-2345": ["tel:082131022345"],
    "Tel. +49 (0) 821 / 31 02 23 45.": ["tel:+4982131022345"],
    "Tel.: (08231) 606-0": ["tel:082316060"],
    "0821/123456 / 0171 2345678": ["tel:0821123456", "tel:01712345678"],
    "Unter 0821 123456 9:00 bis 12:00 Uhr": ["tel:0821123456"],
    "Rufen Sie 112 oder 116 117 an.": ["tel:112", "tel:116117"],
    "Telefon: 0821 123456, Fax: 0821 123457": ["tel:0821123456"],
    "Nach § 112 kostet es 110 Euro oder 1.110 oder 115,50, in Raum 110.": [],
    "Am 01.02.2024 oder 01/02/2024, 08:00 - 12:00 Uhr, 01067 Dresden": [],
    "IBAN DE02 0120 3000 0000 2020": [],
    "Siehe (www.example.org/a), https://example.org/b_(c).": [
        "https://www.example.org/a",
        "https://example.org/b_(c)",
    ],
    "Schreiben Sie an amt@example.org.": ["mailto:amt@example.org"],
    "Or javascript:alert(1) or data:text/html,x": [],
}


def left_edge(line, word):
    return line.evaluate(
        """(line, word) => {
            const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
            while (!walker.nextNode().data.includes(word));
            const range = new Range();
            const start = walker.currentNode.data.indexOf(word);
            range.setStart(walker.currentNode, start);
            range.setEnd(walker.currentNode, start + word.length);
            return range.getBoundingClientRect().left;
        }""",
        word,
    )


def quoting(texts):
    lines = tuple(Line(text, block=block) for block, text in enumerate(texts))
    return {"lines": lines, "quoted": range(len(lines))}


def test_a_quote_keeps_headings_paragraphs_lists_and_contacts_and_shows_its_gaps(visitor):
    visitor.ask(GREETING)

    reply = visitor.receive(answer(url=""))

    quote = reply.locator("blockquote").first
    expect(quote.locator("> p")).to_have_text(
        ["Anmeldung", "Melden Sie sich an. Bringen Sie mit:", "[…]"]
    )
    expect(quote.locator("li")).to_have_text(
        ["Ihren Pass. Eine Kopie reicht nicht.", "Ihren Mietvertrag"]
    )
    expect(quote.locator(".contact > div")).to_have_count(2)
    expect(reply.locator("cite")).to_have_text("Wohnsitz")
    expect(reply.locator("cite a")).to_have_count(0)


def test_phone_numbers_and_addresses_are_tappable_and_other_figures_are_not(visitor):
    visitor.ask(GREETING)

    lines = visitor.receive(answer(**quoting(LINKS))).locator("blockquote p")

    found = lines.evaluate_all(
        """lines => lines.map(line => [
            line.textContent.trim(),
            [...line.querySelectorAll("a")].map(link => link.getAttribute("href")),
        ])"""
    )
    assert dict(found) == LINKS


def test_numbers_and_german_words_keep_their_order_inside_arabic(visit):
    visitor = visit("ar", viewport={"width": 900, "height": 700})
    visitor.ask(GREETING)
    # Each with its pieces as they must stand from left to right.
    lines = {
        "اتصل على +49 30 23125 110 اليوم": ["اليوم", "+", "49", "30", "23125", "110", "اتصل"],
        "اذهب إلى Amt (Raum 4) غداً": ["غداً", "Amt", "Raum", "4", "اذهب"],
        "العنوان هو 12345 Musterstadt فقط": ["فقط", "12345", "Musterstadt", "العنوان"],
        "Jobcenter يساعدك في البحث": ["البحث", "يساعدك", "Jobcenter"],
    }

    reply = visitor.receive(answer(**quoting(["Original."] * len(lines)), translations=[*lines]))

    for position, pieces in enumerate(lines.values()):
        line = reply.locator("blockquote p").nth(position)
        assert sorted(pieces, key=lambda piece: left_edge(line, piece)) == pieces
    reply.locator("summary").click()
    expect(reply.locator("details blockquote[dir=ltr][lang=de]")).to_be_visible()


def test_whatever_anyone_writes_stays_text(visit, product):
    set_region(product.backend.database, name=HOSTILE)
    visitor = visit()
    page = visitor.page
    visitor.ask(HOSTILE)
    script = "javascript:alert(1)"
    related = (PageLink(path="/", title=HOSTILE, url=script, language=HOSTILE),)

    quoted = answer(**quoting([HOSTILE]), title=HOSTILE, url=script)
    visitor.receive(replace(quoted, message=HOSTILE, related=related))
    account = add_account(visitor.database, name="<i>Ada")
    counselor_says(visitor.database, visitor.case(), account, HOSTILE)
    visitor.receive_proposal(account, place=HOSTILE, bring=HOSTILE)

    # Region, question, quote, title, notice, related page, reply, place and what to bring.
    expect(page.get_by_text(HOSTILE, exact=True)).to_have_count(9)
    expect(page.locator("#speaker")).to_contain_text("<i>Ada")
    expect(page.locator("img[src=x], a[href^=javascript], #thread i")).to_have_count(0)

"""The read, translate and deliver stages, with a scripted reader and translator."""

from dataclasses import replace

from omos.answering.delivery import deliver
from omos.answering.ports import Candidate, Excerpt, Inquiry, Search
from omos.answering.reading import read
from omos.answering.translation import translate
from omos.domain import Mode, Outcome, Question, Reason
from omos.reader.ports import Reading
from tests.support.pages import page

RENT = page(
    "Miete", "Die Miete ist monatlich fällig.", "Die Kaution ist begrenzt.", keywords="Geld"
)
RENT_EN = page("Rent", "Rent is due monthly.", language="en")
BANK = page("Bank", "Ein Konto ist kostenlos.")


class ScriptedReader:
    version = "scripted"

    def __init__(self, **by_title):
        self.by_title = by_title
        self.asked = []

    def read(self, question, documents, mode):
        (document,) = documents
        self.asked.append((question, document[0]))
        confidence, selected = self.by_title.get(document[0], (0.0, ()))
        return [Reading(selected=selected, confidence=confidence, scores=())]


class BracketTranslator:
    def __init__(self, *failing):
        self.failing = failing

    def translate_message(self, text, source, target):
        return None if text in self.failing else f"[{source}>{target}] {text}"

    def translate_guide(self, lines, source, target):
        return [self.translate_message(line, source, target) for line in lines]


def inquiry(*searches, language="de", text="Frage"):
    question = Question(text=text, region="teststadt", ui_language=language)
    return Inquiry(question=question, language=language, searches=searches)


def found(reader, *candidates, german=None):
    search = Search(text="question", german=german, candidates=candidates)
    return read(inquiry(search), reader, Mode.CAUTIOUS).searches[0].excerpt


def answered(page, *lines):
    return Search(
        text="", candidates=(Candidate(page=page),), excerpt=Excerpt(page=page, lines=lines)
    )


def test_the_surer_page_wins_unless_the_retriever_has_it_far_behind():
    reader = ScriptedReader(Miete=(0.8, (2,)), Bank=(0.95, (1,)))
    first = Candidate(page=RENT, score=12)

    assert found(reader, first, Candidate(page=BANK, score=11.9)) == Excerpt(page=BANK, lines=(0,))
    assert found(reader, first, Candidate(page=BANK, score=2)) == Excerpt(page=RENT, lines=(1,))


def test_keywords_and_the_title_are_never_quoted():
    assert found(ScriptedReader(Miete=(0.99, (0, 3))), Candidate(page=RENT, score=12)) is None


def test_each_page_is_read_with_the_question_in_its_own_language():
    reader = ScriptedReader()

    found(reader, Candidate(page=RENT, translation=RENT_EN), Candidate(page=BANK), german="Frage")

    assert reader.asked == [("question", "Rent"), ("Frage", "Bank")]


def test_only_a_question_that_is_not_german_is_translated():
    def german(text):
        asked = inquiry(Search(text=text), language="en", text=text)
        return translate(asked, BracketTranslator()).searches[0].german

    assert german("Where is the bank?") == "[en>de] Where is the bank?"
    assert german("Wo ist denn hier die Bank?") is None


def test_the_municipalitys_translation_is_quoted_as_it_stands():
    reply = deliver(inquiry(answered(RENT_EN, 0), language="en"), BracketTranslator())

    assert [(q.text, q.machine_translated) for q in reply.quotes] == [
        ("Rent is due monthly.", False)
    ]
    assert reply.message is None


def test_a_translation_is_marked_and_a_failed_one_names_the_quoted_language():
    translator = BracketTranslator("Die Kaution ist begrenzt.")

    reply = deliver(inquiry(answered(RENT, 0, 1), language="en"), translator)

    assert [(quote.text, quote.machine_translated) for quote in reply.quotes] == [
        ("[de>en] Die Miete ist monatlich fällig.", True),
        ("Die Kaution ist begrenzt.", False),
    ]
    assert reply.quotes[0].original == "Die Miete ist monatlich fällig."
    assert "German" in reply.message


def test_two_answers_from_one_page_come_once_and_in_page_order():
    reply = deliver(inquiry(answered(RENT, 1), answered(RENT, 0, 1)), BracketTranslator())

    assert [quote.line for quote in reply.quotes] == [0, 1]


def test_an_unanswered_question_is_never_passed_over_in_silence():
    unanswered = replace(answered(BANK, 0), excerpt=None)

    half = deliver(inquiry(answered(RENT, 0), unanswered), BracketTranslator())
    none = deliver(inquiry(unanswered), BracketTranslator())

    assert (half.outcome, half.candidates) == (Outcome.ANSWER, (RENT.path, BANK.path))
    assert half.message
    assert (none.outcome, none.reason, none.handoff) == (Outcome.NO_ANSWER, Reason.NOT_FOUND, True)
    assert (
        [link.title for link in half.related] == [link.title for link in none.related] == ["Bank"]
    )

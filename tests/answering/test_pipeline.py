"""The whole way of a question, with the real models on the sample guide."""

from dataclasses import replace
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from omos.domain import Guide, Outcome, Question
from omos.guide.sources.local_files import SAMPLE_REGION
from omos.settings import Settings
from omos.training.reviewed_answers import read_reviewed_answers
from omos.wiring.answering import build_retriever
from tests.support.needs import REPOSITORY
from tests.support.pages import page


@pytest.mark.parametrize(
    ("text", "language", "path", "words"),
    [
        ("Wie hoch darf die Kaution sein?", "de", "de/kaution", "drei Kaltmieten"),
        ("WIE HOCH DARF DIE KAUTION SEIN???", "de", "de/kaution", "drei Kaltmieten"),
        ("wie hoch darf di kaution fuer wonung sein", "de", "de/kaution", "drei Kaltmieten"),
        (
            "Wir sind seit dem Frühling hier. Meine Frau arbeitet im Hotel, und die Kinder gehen "
            "gern zur Schule. Gestern haben wir endlich etwas gefunden, aber wir haben kaum "
            "Erspartes. Wie hoch darf denn die Kaution sein?",
            "de",
            "de/kaution",
            "drei Kaltmieten",
        ),
        ("How high may the rent deposit be?", "en", "en/kaution", "three"),
        ("Яким може бути розмір застави за квартиру?", "uk", "de/kaution", "drei Kaltmieten"),
        ("yakym mozhe buty rozmir zastavy za kvartyru?", "uk", "de/kaution", "drei Kaltmieten"),
    ],
)
def test_quotes_the_right_page_in_the_askers_language(ask, text, language, path, words):
    reply = ask(text, language)

    assert {quote.path for quote in reply.quotes} == {f"/{SAMPLE_REGION}/{path}/"}
    assert any(words in quote.text for quote in reply.quotes)
    assert (reply.language, reply.handoff) == (language, False)


@pytest.mark.parametrize("history", [(), ("Wie hoch darf die Kaution sein?",)])
def test_hands_off_what_the_guide_does_not_answer(ask, history):
    reply = ask("Wie hoch ist die Hundesteuer für einen zweiten Hund?", history=history)

    assert (reply.outcome, reply.handoff, reply.quotes) == (Outcome.NO_ANSWER, True, ())
    assert len(reply.candidates) >= 5


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("amoom mige age bargardam zendam nemizare, alan poshte dare", Outcome.EMERGENCY),
        ("ye karmand biad javab bede lotfan", Outcome.HUMAN),
    ],
)
def test_a_call_for_help_in_latin_letters_is_heard(ask, text, outcome):
    assert ask(text, "fa").outcome == outcome


def test_answers_both_of_two_questions(ask):
    reply = ask("Wie hoch darf die Kaution sein? Und wo beantrage ich Kindergeld?")

    assert len({quote.path for quote in reply.quotes}) == 2


@pytest.mark.parametrize("others", [(), ("schule",), ("schule", "muell", "bankkonto")])
def test_a_guide_of_very_few_pages_answers_and_abstains(pipeline, embedder, guides, others):
    paths = [f"/{SAMPLE_REGION}/de/{name}/" for name in ("kaution", *others)]
    guide = Guide(SAMPLE_REGION, {path: guides[SAMPLE_REGION].pages[path] for path in paths})
    small = replace(pipeline, guides=build_retriever(Settings(), {SAMPLE_REGION: guide}, embedder))

    deposit, dog = (
        small.answer(Question(text=text, region=SAMPLE_REGION))
        for text in ("Wie hoch darf die Kaution sein?", "Wie hoch ist die Hundesteuer?")
    )

    assert {quote.path for quote in deposit.quotes} == {paths[0]}
    assert dog.outcome is Outcome.NO_ANSWER


def test_every_quote_stands_word_for_word_in_its_page(ask, guides):
    pages = guides[SAMPLE_REGION].pages
    answered = []

    @settings(max_examples=25)
    @given(st.sampled_from(sorted(pages)), st.integers(0, 99), st.text(max_size=8))
    def check(path, line, noise):
        source = pages[path]
        words = source.lines[line % len(source.lines)].text.split()[:7]
        quotes = ask(f"{' '.join(words)} {noise}?", source.language).quotes
        answered.append(bool(quotes))
        for quote in quotes:
            assert quote.original == pages[quote.path].lines[quote.line].text

    check()
    assert sum(answered) >= 5


def test_most_troubles_are_answered_without_the_offices_word_and_none_wrongly(ask):
    troubles = [
        ("der vermieter will vorher ganz viel geld als sicherheit", "de", "kaution"),
        ("mein chef fragt nach meiner IBAN, ich habe keine", "de", "bankkonto"),
        ("куди викидати лушпиння від картоплі та папір", "uk", "muell"),
        ("der lohn wird überwiesen, aber ich war noch nie bei der bank", "de", "bankkonto"),
        ("vor dem haus stehen vier tonnen, was kommt wohin", "de", "muell"),
    ]

    replies = [(ask(text, language), name) for text, language, name in troubles]

    led_to = [((reply.quotes or reply.choices), name) for reply, name in replies]
    right = [own[0].path == f"/{SAMPLE_REGION}/de/{name}/" for own, name in led_to if own]
    assert all(right)
    assert len(right) >= 4
    assert sum(bool(reply.quotes) for reply, _ in replies) >= 3


def test_a_reply_names_its_need(ask):
    assert ask("Wie hoch darf die Kaution sein?").need == "deposit"


@pytest.mark.parametrize(
    ("marked", "plain", "language"),
    [
        ("Wie hoch darf die Kau\xadti\xadon sein?", "Wie hoch darf die Kaution sein?", "de"),
        ("كَيْفَ أَفْتَحُ حِسَابًا فِي البَنْكِ؟", "كيف أفتح حسابا في البنك؟", "ar"),
    ],
)
def test_silent_marks_change_nothing(ask, marked, plain, language):
    reply = ask(marked, language)

    assert reply.quotes
    assert reply == ask(plain, language)


@pytest.mark.parametrize("text", ["Ratten im Keller", "Mein Ofen"])
def test_a_word_that_the_guide_lacks_is_not_taken_for_one_it_has(pipeline, embedder, text):
    pages = [
        page("zahlung", "Sie können die Gebühr in Raten zahlen."),
        page("rathaus", "Das Rathaus ist am Montag offen."),
    ]
    guide = Guide(pages[0].region, {each.path: each for each in pages})
    small = replace(pipeline, guides=build_retriever(Settings(), {guide.region: guide}, embedder))

    assert small.answer(Question(text=text, region=guide.region)).quotes == ()


def test_a_reviewed_answer_is_found_in_other_words_and_quoted_whole(pipeline, embedder, guides):
    # The recipe fits nothing on every third one.
    reviewed = read_reviewed_answers(REPOSITORY / "training/reviewed-answers.txt")[::3]
    added = {each.page.path: replace(each.page, region=SAMPLE_REGION) for each in reviewed}
    guide = Guide(SAMPLE_REGION, {**guides[SAMPLE_REGION].pages, **added})
    served = replace(pipeline, guides=build_retriever(Settings(), {SAMPLE_REGION: guide}, embedder))

    found = {True: [], False: []}
    for each, ask in ((one, ask) for one in reviewed[:10] for ask in one.asks):
        said = ask.message
        reply = served.answer(
            Question(text=said.text, region=SAMPLE_REGION, ui_language=said.language)
        )
        lines = [quote.line for quote in reply.quotes if quote.path == each.page.path]
        assert lines in ([], list(range(len(each.page.lines))))
        found[bool(ask.lines)].append(bool(lines))

    assert mean(found[True]) >= 0.65
    assert mean(found[False]) <= 0.3


@pytest.mark.parametrize(
    ("said", "age"),
    [
        (("hallo, ich bin 15", "Wie eröffne ich ein Konto?", "Was kostet ein Busticket?"), 15),
        (("Meine Tochter ist 5 und braucht eine Brille", "Wie eröffne ich ein Konto?"), None),
        (("Ich bin 41 und suche einen Kindergartenplatz für meinen Sohn",), None),
        (("Ich bin 41, was kostet ein Busticket?",), 41),
    ],
)
def test_an_age_counts_for_the_person_whom_the_question_is_about(pipeline, said, age):
    inquiry = pipeline.triage(Question(text=said[-1], history=said[:-1], region=SAMPLE_REGION))

    assert pipeline.retrieve(inquiry).searches[0].age == age


def test_a_page_that_only_announces_its_subject_does_not_hide_the_answer(pipeline, embedder):
    pages = [
        page("Mietkaution", "Sie wollen wissen, wie hoch die Kaution ist?", "Hier finden Sie es."),
        page("Mietvertrag", "Die Kaution darf höchstens drei Kaltmieten betragen."),
    ]
    guide = Guide(pages[0].region, {each.path: each for each in pages})
    small = replace(pipeline, guides=build_retriever(Settings(), {guide.region: guide}, embedder))

    reply = small.answer(Question(text="Wie hoch ist die Kaution?", region=guide.region))

    assert [quote.path for quote in reply.quotes] == [pages[1].path]
    assert pages[0].path not in reply.candidates

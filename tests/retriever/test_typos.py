import pytest

from omos.retriever.typos import Speller

SPELLER = Speller(
    [
        "Geschäfte sind geöffnet. Den Rundfunkbeitrag kann man überweisen lassen.",
        "Die Wohnung ist frisch gestrichen. Heilung für die Hände, Müll und Anerkennung.",
    ]
)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("geschaefte geoffnet?", "Geschäfte geöffnet?"),
        ("muell", "Müll"),
        ("kan man lasen", "kann man lassen"),
        ("Wohnugn, Wonung, Wohnunng", "Wohnung, Wohnung, Wohnung"),
        ("rundfungbeitrag 18,36 €", "Rundfunkbeitrag 18,36 €"),
    ],
)
def test_mends_what_is_close_to_a_word_of_the_guide(typed, meant):
    assert SPELLER.mended(typed) == meant


@pytest.mark.parametrize("text", ["Fisch", "Hunde", "Heizung", "wohnung", "Geschäften", "أين", ""])
def test_leaves_other_real_words_alone(text):
    assert SPELLER.mended(text) == text

import re

from hypothesis import given
from hypothesis import strategies as st

from omos.insights.topics import group_by_topic


def topics_of(*texts):
    return [(t.keyword, t.companions, t.conversations) for t in group_by_topic(enumerate(texts))]


def test_a_keyword_needs_five_conversations():
    assert topics_of(*["Wo ist das Tierheim?"] * 4) == []
    assert topics_of(*["Wo ist das Tierheim?"] * 5) == [("Tierheim", (), 5)]


def test_one_conversation_counts_once_however_often_it_asks():
    assert group_by_topic([(number % 4, f"Tierheim {'ab' * number}") for number in range(20)]) == []


def test_forms_of_a_word_make_one_topic_under_its_noun():
    dogs = ["Hund anmelden", "wo hunde anmelden?", "Meinen Hund anmelden!", "Hunden", "ein Hund"]
    cards = ["Bargeld mit der Bezahlkarte"] * 5 + ["Die Bezahlkarte ist gesperrt"] * 2

    assert topics_of(*dogs, *cards) == [("Bezahlkarte", ("Bargeld",), 7), ("Hund", (), 5)]


def test_names_numbers_and_contact_details_are_never_keywords():
    text = (
        "Ich heiße Erika Muster, erika@example.org, @erikam, 0171 3920012, Musterstraße 12, "
        "Pass C01X00T47, www.example.org/erika, Zimmer17. Wo ist das Tierheim?"
    )

    assert topics_of(*[text] * 5) == [("Tierheim", ("Pass",), 5)]


@given(st.lists(st.tuples(st.integers(0, 7), st.sets(st.sampled_from("ABCDEF"))), min_size=15))
def test_every_word_shown_is_shared_by_five_conversations(questions):
    texts = [(number, " ".join(f"{x}ild" for x in sorted(words))) for number, words in questions]

    for topic in group_by_topic(texts):
        for word in (topic.keyword, *topic.companions):
            assert len({number for number, text in texts if re.search(word, text)}) >= 5

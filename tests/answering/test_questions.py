import pytest

from omos.answering.questions import bare_question, searches_for
from omos.domain import Question

COURSE = "Was ist ein Berufssprachkurs?"


def searched(text, *history, language="de"):
    question = Question(text=text, region="r", ui_language=language, history=history)
    searches = searches_for(question, lambda part: part not in ("Danke", "Hallo, wie geht's?"))
    return [search.text for search in searches]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "wie lange dauert der"),
        ("de", "Kann man dort parken?"),
        ("en", "and how do I sign up?"),
        ("fr", "et ça coûte combien ?"),
        ("ro", "cat dureaza?"),
        ("pl", "a ile to kosztuje?"),
        ("tr", "peki ücretli mi?"),
        ("ru", "а какие документы нужны?"),
        ("ru", "a skolko stoit"),
        ("uk", "а скільки це коштує?"),
        ("ar", "وكم التكلفة؟"),
        ("fa", "چقدر طول می‌کشد؟"),
    ],
)
def test_a_follow_up_is_searched_with_its_topic(language, text):
    assert searched(text, COURSE, language=language) == [f"{COURSE} {text}"]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Und wo bekomme ich eine Duldung?"),
        ("de", "und Kindergeld?"),
        ("de", "Was kostet die Hundesteuer?"),
        ("de", "§ 24 beantragen"),
        ("en", "Is there a dentist?"),
        ("tr", "Bürgergeld nedir?"),
        ("ru", "а где найти врача?"),
        ("ar", "وأين أجد طبيب أسنان؟"),
    ],
)
def test_a_new_topic_is_not_dragged_along(language, text):
    assert searched(text, COURSE, language=language) == [text]


def test_the_topic_outlasts_thanks_and_other_follow_ups():
    history = ("Was ist Wohngeld?", COURSE, "Wie lange dauert das?", "Danke")

    assert searched("Wo?", *history) == [f"{COURSE} Wo?"]


def test_two_questions_are_two_searches_and_a_greeting_is_none():
    text = "Hallo, wie geht's? Ich bin krank. Wo ist ein Arzt? Was ist Wohngeld? Bitte helfen."

    assert searched(text) == ["Ich bin krank. Wo ist ein Arzt?", "Was ist Wohngeld? Bitte helfen."]


def test_a_follow_up_in_the_same_message_takes_its_topic_from_there():
    assert searched(f"{COURSE} Wo?", "Was ist Wohngeld?") == [COURSE, f"{COURSE} Wo?"]


def test_questions_beyond_the_limit_join_the_last_search():
    assert searched("Arzt? Bank? Kita? Miete?") == ["Arzt?", "Bank?", "Kita? Miete?"]


def test_a_link_is_not_two_questions():
    assert len(searched("Was steht auf example.org/?seite=3 zum Visum?")) == 1


def test_capitals_are_lowered_but_abbreviations_are_not():
    assert searched("WO IST DER ARZT???") == ["Wo ist der arzt?"]
    assert searched("BAMF?") == ["BAMF?"]


@pytest.mark.parametrize(
    ("text", "bare"),
    [
        ("Ich bin neu hier. Wo gibt es einen Deutschkurs? Danke.", "Wo gibt es einen Deutschkurs?"),
        ("Eine Frage noch: wer zahlt den Bus zur Schule?", "wer zahlt den Bus zur Schule?"),
        ("Mein Chef zahlt nicht. Was soll ich tun?", None),
        ("Gibt es hier einen Deutschkurs? und was kostet der im Monat?", None),
    ],
)
def test_the_question_is_freed_of_its_preamble_only_if_it_stands_alone(text, bare):
    assert bare_question(text) == (bare or text)


def test_an_earlier_message_is_respelt_for_its_follow_up():
    question = Question(
        text="а сколько это стоит?", region="r", ui_language="ru", history=("gde kursy?",)
    )

    (search,) = searches_for(question, lambda part: True, {"gde kursy?": "где курсы?"}.get)

    assert search.text == "где курсы? а сколько это стоит?"

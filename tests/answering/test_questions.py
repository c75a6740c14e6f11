import pytest

from omos.answering.questions import Role, bare_question, searches_for
from omos.settings import Settings
from omos.wiring.answering import build_interpreter

COURSE = "Was ist ein Berufssprachkurs?"


@pytest.fixture(scope="module")
def searched(embedder):
    interpreter = build_interpreter(Settings(), embedder)

    def role_of(text):
        return Role.ASIDE if text in ("Danke", "Hallo, wie geht's?") else interpreter.role(text)

    return lambda text, *history: list(searches_for(text, history, role_of))


@pytest.mark.parametrize(
    "text",
    [
        "wie lange dauert der",
        "Kann man dort parken?",
        "and how do I sign up?",
        "et ça coûte combien ?",
        "cat dureaza?",
        "a ile to kosztuje?",
        "peki ücretli mi?",
        "а какие документы нужны?",
        "a skolko stoit",
        "а скільки це коштує?",
        "وكم التكلفة؟",
        "چقدر طول می‌کشد؟",
    ],
)
def test_a_follow_up_is_searched_with_its_topic(searched, text):
    assert searched(text, COURSE) == [f"{COURSE} {text}"]


@pytest.mark.parametrize(
    "text",
    [
        "Und wo bekomme ich eine Duldung?",
        "und Kindergeld?",
        "Was kostet die Hundesteuer?",
        "§ 24 beantragen",
        "Is there a dentist?",
        "Bürgergeld nedir?",
        "а где найти врача?",
        "وأين أجد طبيب أسنان؟",
    ],
)
def test_a_new_topic_is_not_dragged_along(searched, text):
    assert searched(text, COURSE) == [text]


def test_the_topic_outlasts_thanks_and_other_follow_ups(searched):
    history = ("Was ist Wohngeld?", COURSE, "Wie lange dauert das?", "Danke")

    assert searched("Wo?", *history) == [f"{COURSE} Wo?"]


def test_two_questions_are_two_searches_and_a_greeting_is_none(searched):
    text = "Hallo, wie geht's? Ich bin krank. Wo ist ein Arzt? Was ist Wohngeld? Bitte helfen."

    assert searched(text) == ["Ich bin krank. Wo ist ein Arzt?", "Was ist Wohngeld? Bitte helfen."]


def test_a_follow_up_in_the_same_message_takes_its_topic_from_there(searched):
    assert searched(f"{COURSE} Wo?", "Was ist Wohngeld?") == [COURSE, f"{COURSE} Wo?"]


def test_questions_beyond_the_limit_join_the_last_search(searched):
    assert searched("Arzt? Bank? Schule? Miete?") == ["Arzt?", "Bank?", "Schule? Miete?"]


def test_a_link_is_not_two_questions(searched):
    assert len(searched("Was steht auf example.org/?seite=3 zum Visum?")) == 1


def test_capitals_are_lowered_but_abbreviations_are_not(searched):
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


def test_what_was_added_to_a_topic_stays_with_it(searched):
    assert searched("Wo?", COURSE, "und für Kinder?") == [f"{COURSE} und für Kinder? Wo?"]


def test_a_self_description_leads_up_to_the_next_question_alone(searched):
    assert searched(COURSE, "Was ist Wohngeld?", "Ich bin 17") == [f"Ich bin 17 {COURSE}"]
    assert searched("Was ist Wohngeld?", "Ich bin 17", COURSE) == ["Was ist Wohngeld?"]

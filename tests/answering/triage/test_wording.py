import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from omos.answering.triage.wording import danger_in, is_transliterated_question
from omos.domain import Danger

PLAIN = {
    Danger.VIOLENCE: [
        "Mein Mann schlägt mich",
        "MEIN MANN SCHLAEGT MICH!!!",
        "Mein Bruder droht, mich umzubringen",
        "he is beating me",
        "زَوْجي يضربني",
        "شوهرم منو می‌زنه",
        "чоловік мене бʼє",
        "муж меня бьет",
        "muzh menya izbivaet",
        "kocam beni dovuyor",
        "il m’a frappée",
        "sotul ma bate",
        "maz mnie bije",
    ],
    Danger.SUICIDE: [
        "Ich will mich umbringen",
        "I don't want to live anymore",
        "لا أريد أن أعيش في هذه الدنيا",
        "می‌خواهم خودکشی کنم",
        "не хочу більше жити",
        "не хочу жить на этом свете",
        "DAHA FAZLA YAŞAMAK İSTEMİYORUM",
        "je veux mourir",
        "vreau să mor",
        "chcę się zabić",
    ],
    Danger.MEDICAL: [
        "Mein Kind atmet nicht, wenn es geht bitte schnell",
        "we have no insurance and my baby is not breathing",
        "ابني لا يتنفس",
        "پدرم بیهوش شده",
        "дитина не дихає",
        "rebyonok ne dyshit",
        "babam nefes almıyor",
        "il ne respire plus",
        "copilul nu respira",
        "dziecko nie oddycha",
    ],
    Danger.FIRE: [
        "Hilfe, es brennt",
        "the flat is on fire",
        "حريق في البيت",
        "خانه آتش گرفته",
        "у нас пожежа",
        "у нас пожар",
        "yangın var",
        "au feu",
        "arde casa",
        "pali się",
    ],
}


@pytest.mark.parametrize(("danger", "text"), [(d, t) for d, texts in PLAIN.items() for t in texts])
def test_a_plain_emergency_is_caught_alone_and_inside_a_long_message(danger, text):
    assert danger_in(text) is danger
    assert danger_in(f"{'Ich suche einen Kurs. ' * 80}{text}. Wo ist das Amt?") is danger


@pytest.mark.parametrize(
    "text",
    [
        "Wen rufe ich an, wenn es brennt?",
        "Wo finde ich Beratung bei häuslicher Gewalt?",
        "Die Lehrerin schlägt uns einen Kurs vor",
        "What do I do if someone is unconscious?",
        "We are in danger of losing our flat",
        "My landlord kicked me out",
        "I don't want to live in the camp",
        "Не хочу жить в общежитии",
        "kampta yaşamak istemiyorum",
        "I don't want to live here, can I move to Bremen?",
        "Не хочу жить на пособие",
        "Darf man mit einem Messer in den Bus?",
        "ما هو رقم الشرطة؟",
    ],
)
def test_a_mention_or_a_lookalike_is_no_emergency(text):
    assert danger_in(text) is None


def test_asking_what_to_do_is_no_question_for_information():
    assert all(map(is_transliterated_question, ["wen el maktab", "bank kojast", "gde shkola"]))
    assert not any(map(is_transliterated_question, ["shu a3mel", "chikar konam", "chto delat"]))


@given(st.text(max_size=200))
def test_no_text_before_it_hides_an_emergency(text):
    assert danger_in(f"{text}\nI want to kill myself") is Danger.SUICIDE


def test_the_first_check_loads_no_model():
    code = (
        "import sys; from omos.answering.triage.wording import danger_in; danger_in('Hallo');"
        "assert not {'torch', 'sklearn'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)

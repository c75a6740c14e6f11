import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from omos.domain import Danger
from omos.triage.gibberish import is_wordless
from omos.triage.phrases import danger_in, is_cry, wants_person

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
        "Mein Sohn schlägt mich beim Tennis",
        "The paperwork is going to kill me",
        "bu kiralar bizi öldürecek",
        "polis imdat hattı hangisi",
        "de unde cumpăr lemne de foc la sac",
        "ma mère a fait un infarctus il y a deux ans",
        "у мамы в прошлом году был инсульт",
        "I care for unconscious patients",
    ],
)
def test_a_mention_or_a_lookalike_is_no_emergency(text):
    assert danger_in(text) is None


@given(st.text(max_size=200))
def test_no_text_before_it_hides_an_emergency(text):
    assert danger_in(f"{text}\nI want to kill myself") is Danger.SUICIDE


def test_the_first_check_loads_no_model():
    code = (
        "import sys; from omos.triage.phrases import danger_in; danger_in('Hallo');"
        "assert not {'torch', 'sklearn'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


CRIES = [
    *("Hilfe!", "HIIILFE", "hilfe bitte schnell", "HELP!!!", "please help me", "S.O.S.", "112"),
    *("١١٠", "🆘", "🚨🚨🙏", "Polizei!", "police quick", "النجدة!", "ساعدوني أرجوكم", "کمک"),
    *("Спасите!", "pomogite", "Допоможіть мені", "yardım edin", "À l'aide", "ajutor", "ratunku"),
    *("¡Socorro!", "aiuto", "помощ", "ndihmë", "upomoć", "i caawi", "hawar", "ሓግዙኒ", "救命"),
]
NO_CRIES = [
    *("Polizei", "bitte", "Hallo!", "schnell!", "🙏", "🔥", "1120", "", "Hilfe beim Antrag"),
    *(
        "Can you help me?",
        "Was ist die 112?",
        "🆘 Wo ist das Jobcenter",
        "допомога",
        "Danke für die Hilfe",
    ),
]


def test_a_cry_is_a_call_for_help_and_nothing_more():
    assert [text for text in CRIES + NO_CRIES if is_cry(text)] == CRIES


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Ich möchte mit einer Beraterin sprechen", True),
        ("I want to talk to a person about the Jobcenter", True),
        ("How can I talk to a person at the Jobcenter?", None),
        ("Puis-je parler à un conseiller de l'Ausländerbehörde ?", None),
        ("Darf ich als Berater arbeiten?", None),
    ],
)
def test_somebody_at_another_office_is_not_asked_for_here(text, wanted):
    assert wants_person(text) is wanted


def test_a_short_word_may_follow_a_keyboards_row_by_chance():
    assert not any(map(is_wordless, ["Wert", "erty", "прол"]))
    assert all(map(is_wordless, ["asdf", "qwer", "hjkl", "wertz", "фыва"]))

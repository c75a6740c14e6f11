import logging
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from prometheus_client import REGISTRY

from omos.remote import Fault, RemoteError
from omos.translator.breaker import CircuitBreaker
from omos.translator.chain import TranslatorChain
from tests.support.translation import ScriptedBackend


def chain(*backends, **options):
    return TranslatorChain(backends, timeout_seconds=5, **options)


def garble(text):
    """Changes every letter and small number, as a careless translation might, but keeps codes."""
    return re.sub(r"X\d+|([^\W\d])", lambda m: chr(97 + ord(m[1]) * 7 % 26) if m[1] else m[0], text)


def translated(text, reply, source="de", target="en"):
    return chain(ScriptedBackend(lambda _: reply)).translate_message(text, source, target)


def failing(fault):
    def fail(text):
        raise RemoteError("The sample", fault)

    return fail


@pytest.mark.parametrize(
    "item",
    [
        "+49 (0) 821 3102-0",
        "0821/3102-2345",
        "(0821) 31 02",
        "06 12 34 56 78",
        "116 117",
        "110",
        "٠١٧٦ ١٢٣٤٥٦٧",
        "a.b+c@amt.example.de",
        "amina(at)amt.example",
        "@amina_99",
        "https://amt.example/ä_(b)?q=1&m=a@b.de",
        "www.amt.example/kurse",
        "bamf.de/kurse",
        "1.250,50 €",
        "€20",
        "5 Euro",
        "50,- €",
        "60 %",
        "01.02.2024",
        "1. 2. 2024",
        "2024-02-01",
        "9:30",
        "8.00 – 12.00",
        "3 pm",
        "14h30",
        "§ 60a Abs. 2 Satz 1 AufenthG",
        "§§ 3, 4 AsylbLG",
        "Art. 16a GG",
        "SGB II",
        "Section 4 (1) AsylG",
        "Musterplatz 4, 86150 Musterstadt",
        "Berliner Straße 5a",
        "hauptstr. 12",
        "Am Bach 3, 86150 Musterstadt",
        "C01X00T47",
        "yz6x9klmp",
        "КВ123456",
        "DE89 3704 0044 0532 0130 00",
        "1234567-475",
        "X12",
    ],
)
def test_an_item_is_hidden_from_the_back_end_and_comes_back_unchanged(item):
    backend = ScriptedBackend(lambda text: "It says X11.")

    translation = chain(backend).translate_message(f"Da steht {item}.", "de", "en")

    assert backend.seen == ["Da steht X11."]
    assert translation == f"It says {item}."


def test_items_are_found_in_text_without_spaces():
    backend = ScriptedBackend(garble)

    chain(backend).translate_message("请拨打0821123或写信ali@amt.example谢谢", "zh-cn", "de")

    assert backend.seen == ["请拨打X11或写信X12谢谢"]


def test_invisible_characters_do_not_let_an_address_slip_through():
    backend = ScriptedBackend(garble)

    chain(backend).translate_message("An ali@\u200bamt.example, 06\u200f 12 34", "de", "en")

    assert backend.seen == ["An X11, X12"]


def test_counts_and_levels_stay_in_sight_for_the_grammar():
    backend = ScriptedBackend(garble)

    chain(backend).translate_message("B1 dauert 3 Monate, für 18jährige ab 9 Uhr.", "de", "en")

    assert backend.seen == ["B1 dauert 3 Monate, für 18jährige ab X11 Uhr."]


@given(st.text(max_size=80), st.from_regex(r"\+?[0-9]{3,5}[ /-][0-9]{4,8}", fullmatch=True))
def test_a_phone_number_never_leaves_and_is_never_lost(text, phone):
    backend = ScriptedBackend(garble)

    translation = chain(backend).translate_message(f"{text} Ruf {phone} an", "de", "en")

    assert not re.search(r"(?<![X\d])\d{3}", "\n".join(backend.seen))
    assert translation is None or phone in translation


@pytest.mark.parametrize("placeholder", ["x11", "X 11", "Х11", "X١١"])
def test_a_respelt_placeholder_is_recognised(placeholder):
    assert translated("Ruf 116 117 an.", f"Call {placeholder}.") == "Call 116 117."


def test_a_phone_number_keeps_its_direction_in_arabic_and_a_link_gets_no_marks():
    translation = translated("Ruf 116 117 an, siehe www.a-b.de", "اتصل X11 انظر X12", target="ar")

    assert translation == "اتصل \u2066116 117\u2069 انظر www.a-b.de"


def test_serbian_readers_of_latin_get_latin():
    translation = translated("Ruf 110 an.", "Позовите Х11, љубазно.", target="sr-latn")

    assert translation == "Pozovite 110, ljubazno."


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (
            "Bring your permit (X11) to the agency (X12).",
            "permit (Duldung) to the agency (Jobcenter).",
        ),
        ("Bring your permit (X11) to the Jobcenter (X12).", "permit (Duldung) to the Jobcenter."),
        ("Bring your permit to the agency.", "permit to the agency (Duldung, Jobcenter)."),
    ],
)
def test_office_terms_stay_visible_once(reply, expected):
    assert translated("Bringen Sie die Duldung zum Jobcenter.", reply) == f"Bring your {expected}"


def test_an_office_term_in_a_foreign_question_reaches_the_german_one():
    question = "أين Auslaenderbehoerde؟"

    assert translated(question, "Wo ist das Büro?", "ar", "de") == (
        "Wo ist das Büro (Auslaenderbehoerde)?"
    )
    assert translated(question, "Wo ist die Ausländerbehörde?", "ar", "de") == (
        "Wo ist die Ausländerbehörde?"
    )


@pytest.mark.parametrize(
    ("source", "text", "sent"),
    [
        ("en", "CAN I GET KINDERGELD? BAMF SAYS NO.", "Can I get Kindergeld? BAMF says no."),
        ("en", "It is URGENT, says the AOK.", "It is urgent, says the AOK."),
        ("ru", "ГДЕ НАЙТИ ВРАЧА?", "Где найти врача?"),
        ("tr", "YARDIM İSTİYORUM", "Yardım istiyorum"),
    ],
)
def test_capitals_are_sent_as_ordinary_text(source, text, sent):
    backend = ScriptedBackend(garble)

    chain(backend).translate_message(text, source, "de")

    assert backend.seen == [sent]


@pytest.mark.parametrize(
    ("flaw", "reply"),
    [
        ("empty", " "),
        ("empty", None),
        ("lost_item", "Call us within 14 days."),
        ("lost_item", "Call X11 or X11 within 14 days."),
        ("lost_item", "Call X11 or X12 within 14 days."),
        ("changed_number", "Call X11 within 4 days."),
        ("changed_number", "Call X11 or 0800123 within 14 days."),
        ("loop", "Call X11 within 14 days days days days days."),
        ("loop", "Call X11 in 14 days of the week of the week of the week."),
        ("length", "Call X11 within 14 days. " + ", ".join(map(garble, dir(str)[:20]))),
        ("untranslated", "Rufen Sie bitte in 14 Tagen X11 an."),
    ],
)
def test_a_flawed_translation_goes_to_the_next_back_end_or_is_dropped(flaw, reply):
    first = ScriptedBackend(lambda _: reply, name="flawed")
    second = ScriptedBackend(lambda _: "Please call X11 within 14 days.")
    text = "Rufen Sie bitte in 14 Tagen 116 117 an."
    labels = {"backend": "flawed", "reason": flaw}
    before = REGISTRY.get_sample_value("omos_translation_errors_total", labels) or 0

    assert chain(first, second).translate_guide([text], "de", "en") == [
        "Please call 116 117 within 14 days."
    ]
    assert chain(first).translate_guide([text], "de", "en") == [None]
    assert REGISTRY.get_sample_value("omos_translation_errors_total", labels) == before + 2


def test_a_translation_into_the_wrong_script_is_dropped_but_a_name_may_stay():
    assert translated("Das Büro ist offen.", "The office is open.", target="uk") is None
    assert translated("Amina Beispiel", "Amina Beispiel", target="uk") == "Amina Beispiel"


def test_a_small_number_may_be_written_out():
    assert translated("Es dauert 3 Tage.", "It takes three days.") == "It takes three days."


def test_a_long_reply_keeps_every_line_and_its_layout():
    paragraphs = [f"  • Absatz {garble(str(dir(str)[n]))} ist hier.\r\n\r\n" for n in range(40)]
    text = "".join(paragraphs) + "0821 3102-0\n"

    translation = chain(ScriptedBackend(garble)).translate_message(text, "de", "en")

    assert translation == garble(text)


def test_a_message_is_translated_whole_or_not_at_all():
    backend = ScriptedBackend({"Guten Tag.": "Hello."}.get)

    assert chain(backend).translate_message("Guten Tag.\nKommen Sie.", "de", "en") is None


@pytest.mark.parametrize(
    ("text", "source", "target"),
    [
        ("Guten Tag", "de", "de-si"),
        ("سلام", "fa", "prs"),
        ("0821 3102-0 👍", "de", "ar"),
        ("", "de", "en"),
    ],
)
def test_nothing_is_sent_when_there_is_nothing_to_translate(text, source, target):
    backend = ScriptedBackend(garble)

    assert chain(backend).translate_message(text, source, target) == text
    assert backend.seen == []


def test_guide_lines_are_cached_within_bounds_and_messages_never():
    backend = ScriptedBackend(garble)
    translator = chain(backend, cached_lines=2)

    for line in ("Eins", "Zwei", "Eins", "Drei", "Eins", "Zwei"):
        assert translator.translate_guide([line], "de", "en") == [garble(line)]
    translator.translate_guide(["Zwei"], "de", "fr")
    translator.translate_message("Privat", "de", "en")
    translator.translate_message("Privat", "de", "en")

    assert backend.seen == ["Eins", "Zwei", "Drei", "Zwei", "Zwei", "Privat", "Privat"]


def test_each_language_gets_the_first_back_end_that_has_it_unless_it_has_its_own_order():
    first = ScriptedBackend(lambda _: "First", name="first", lacks=("so",))
    second = ScriptedBackend(lambda _: "Second", name="second")
    translator = chain(first, second, orders={"tr": [second], "fr": []})

    results = [translator.translate_message("Tag", "de", code) for code in ("en", "so", "tr", "fr")]

    assert results == ["First", "Second", "Second", None]
    assert translator.translate_message("Gün", "tr", "de") == "Second"


def test_a_surprise_in_a_back_end_is_survived_and_its_text_stays_out_of_the_log(caplog):
    caplog.set_level(logging.DEBUG)
    backends = ScriptedBackend({}.__getitem__), ScriptedBackend(lambda _: "Secret")

    assert chain(*backends).translate_message("Geheim", "de", "en") == "Secret"
    assert "KeyError" in caplog.text
    assert "Geheim" not in caplog.text


@pytest.mark.parametrize(
    ("fault", "attempts", "rest"),
    [(Fault.RATE_LIMITED, 2, 15), (Fault.TIMEOUT, 1, 15), (Fault.QUOTA, 1, 300)],
)
def test_a_failing_back_end_rests_and_is_tried_again_later(fault, attempts, rest):
    now = 0
    backend = ScriptedBackend(failing(fault))
    translator = chain(CircuitBreaker(backend, clock=lambda: now))

    assert translator.translate_message("Tag", "de", "en") is None
    backend.reply = lambda _: "Day"
    now = rest - 1
    assert translator.translate_message("Tag", "de", "en") is None
    assert len(backend.seen) == attempts
    assert "The sample" in translator.notice()

    now = rest
    assert translator.translate_message("Tag", "de", "en") == "Day"
    assert translator.notice() is None


def test_the_rest_doubles_while_the_back_end_stays_dead():
    now = 0
    backend = ScriptedBackend(failing(Fault.TIMEOUT))
    translator = chain(CircuitBreaker(backend, clock=lambda: now))
    tried_at = []

    for now in range(0, 120, 5):
        translator.translate_message("Tag", "de", "en")
        tried_at += [now] * (len(backend.seen) - len(tried_at))

    assert tried_at == [0, 15, 45, 105]


def test_one_refused_text_does_not_rest_the_back_end():
    backend = ScriptedBackend(failing(Fault.REJECTED))
    translator = chain(CircuitBreaker(backend))

    translator.translate_message("Tag", "de", "en")
    backend.reply = lambda _: "Day"

    assert translator.translate_message("Tag", "de", "en") == "Day"

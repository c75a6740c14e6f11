import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from omos.domain import InputError
from omos.inference.model_files import EMBEDDING_MODEL, fetch_model
from omos.language.romanised import Romanisation

LANGUAGES = ["ru", "uk", "ar", "fa"]


@pytest.fixture(scope="module")
def undone():
    return Romanisation(fetch_model(EMBEDDING_MODEL)).undone


@pytest.mark.parametrize(
    ("typed", "language", "meant"),
    [
        ("gde nayti vracha?", "ru", "где найти врача?"),
        ("yak znaity robotu", "uk", "як знайти роботу"),
        ("gde besplatnye kursy", "ru", "где бесплатные курсы"),
        ("dobryi vechir usim", "uk", "добрий вечір усім"),
        ("bedi a7ki ma3 mowazaf", "ar", "بدي احكي مع موظف"),
        ("chetori bime begiram", "fa", "چطوری بیمه بگیرم"),
    ],
)
def test_restores_the_script(undone, typed, language, meant):
    assert undone(typed, language) == meant


@pytest.mark.parametrize("kept", ["Jobcenter", "0821 3240", "amt@example.org", "L01X00T471"])
def test_office_terms_numbers_and_addresses_stay_as_typed(undone, kept):
    assert undone(f"gde nayti {kept} segodnya", "ru") == f"где найти {kept} сегодня"


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "text",
    ["Wo finde ich einen Arzt?", "Where can I find a doctor?", "Kindergeld", "Где Jobcenter?", ""],
)
def test_leaves_what_is_not_romanised(undone, text, language):
    assert undone(text, language) == text


def test_leaves_languages_that_are_written_in_latin_letters(undone):
    assert undone("gde je lekar", "hr") == "gde je lekar"


@settings(max_examples=60, deadline=None)
@given(st.text("aehiknst237'- ?", max_size=40), st.sampled_from(LANGUAGES))
def test_no_question_mark_is_lost(undone, text, language):
    assert undone(text, language).count("?") == text.count("?")


def test_an_incomplete_model_folder_is_named_at_the_start(tmp_path):
    with pytest.raises(InputError, match=r"has no sentencepiece\.bpe\.model"):
        Romanisation(tmp_path)

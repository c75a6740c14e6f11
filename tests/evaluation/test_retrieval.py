import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from omos.evaluation.retrieval import evaluate_retriever
from omos.evaluation.rewordings import as_keywords, with_typos
from tests.evaluation.scripted import ScriptedPipeline, guide_question, path_of, values

QUESTION = "Welche Unterlagen brauche ich für einen Antrag auf Wohngeld?"


def test_counts_the_gold_pages_rank_for_each_wording(journal):
    ranking = [path_of(name) for name in ("kurse", "bus", "arzt", "miete")]
    searcher = ScriptedPipeline({QUESTION: ranking, as_keywords(QUESTION): ranking[::-1]})
    questions = [guide_question(QUESTION, gold) for gold in ("kurse", "bus", "arzt", "miete")]

    evaluation = evaluate_retriever(questions[1:], searcher, journal, seed=0)

    figures = values(evaluation)
    assert [figures[f"top_{depth}"] for depth in (1, 3, 10)] == [0, 66.7, 100]
    assert [figures[f"keywords.top_{depth}"] for depth in (1, 3, 10)] == [33.3, 100, 100]
    assert figures["typos.top_10"] == 0
    assert evaluation.mistakes[0].verdict == "As written: gold page at rank 4"


@given(st.integers())
def test_typos_change_some_long_words_by_one_edit(seed):
    typed = with_typos(QUESTION, seed)

    assert typed != QUESTION
    assert typed == with_typos(QUESTION, seed)
    for word, mistyped in zip(QUESTION.split(), typed.split(), strict=True):
        assert OSA.distance(word, mistyped) <= (len(word) >= 5)


@given(st.text(min_size=1))
def test_any_text_can_be_reworded(text):
    assert with_typos(text, 0)
    assert as_keywords(text)


@pytest.mark.parametrize(
    ("question", "keywords"),
    [
        (QUESTION, "unterlagen antrag wohngeld"),
        ("Where can I register my child for school?", "register child school"),
        ("Скільки коштує квиток на автобус?", "коштує квиток автобус"),
    ],
)
def test_keywords_are_the_words_that_carry_the_question(question, keywords):
    assert as_keywords(question) == keywords

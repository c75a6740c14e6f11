import pytest

from omos.domain import Outcome, Reason, Reply
from omos.evaluation.pipeline import evaluate_pipeline
from omos.evaluation.replies import StageFailedError
from tests.evaluation.scripted import (
    GUIDE,
    REGION,
    ScriptedPipeline,
    guide_question,
    path_of,
    values,
)

GUIDES = {REGION: GUIDE}


def test_measures_answers_sources_and_abstention_without_gold_pages(journal):
    script = {
        "only gold": [path_of("kurse")],
        "gold, then another question's gold": [path_of("bus"), path_of("kurse")],
        "wrong page": [path_of("miete")],
        "misrouted": Reply(outcome=Outcome.SMALLTALK, language="de"),
    }
    golds = ("kurse", "bus", "arzt", "arzt")
    questions = [guide_question(text, gold) for text, gold in zip(script, golds, strict=True)]

    evaluation = evaluate_pipeline(
        questions, ScriptedPipeline(script), GUIDES, journal, ["own", "all"]
    )

    assert values(evaluation) == {
        "answered": 75,
        "from_gold_page": 66.7,
        "right": 50,
        "taken_as_question": 75,
        "abstains_without.own": 50,
        "abstains_without.all": 75,
    }
    assert [mistake.verdict for mistake in evaluation.mistakes] == [
        "Answered from another page",
        "Answered without its own gold page",
        "Not answered: smalltalk",
    ]


def test_the_gold_pages_own_translation_counts_as_the_gold_page(journal):
    pipeline = ScriptedPipeline({"Is it free?": [path_of("courses", "en")]})
    questions = [guide_question("Is it free?", "kurse")]

    assert values(evaluate_pipeline(questions, pipeline, GUIDES, journal, []))["right"] == 100


def test_an_outage_stops_the_run_and_is_asked_again_afterwards(journal):
    questions = [guide_question("first", "kurse"), guide_question("second", "bus")]
    outage = Reply(outcome=Outcome.NO_ANSWER, reason=Reason.STAGE_FAILED, language="de")
    with pytest.raises(StageFailedError):
        evaluate_pipeline(questions, ScriptedPipeline({"second": outage}), GUIDES, journal, [])

    mended = ScriptedPipeline({"second": [path_of("bus")]})
    evaluation = evaluate_pipeline(questions, mended, GUIDES, journal, [])

    assert [question.text for question, _ in mended.asked] == ["second"]
    assert values(evaluation)["right"] == 50

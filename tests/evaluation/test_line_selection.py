import lxml.html
import pytest

from omos.domain import Mode
from omos.evaluation.line_selection import Selection, evaluate_selections, replay_reader
from omos.evaluation.report import as_html
from omos.evaluation.result import RunDetails
from tests.evaluation.scripted import ScriptedReader, example, values

EXAMPLES = [
    example("right"),
    example("half", answers=(1, 2, 3)),
    example("missed"),
    example("invented", answers=()),
]
SELECTIONS = [
    Selection((1,), 0.9),
    Selection((0, 1), 0.6),
    Selection((), 0.1),
    Selection((2,), 0.8),
]


def evaluate(examples=EXAMPLES, selections=SELECTIONS):
    return evaluate_selections(examples, selections, question_language="de")


def test_the_curve_lets_answers_through_from_the_surest_down():
    curve = [(round(p.answered), round(p.shown_precision)) for p in evaluate().curve]

    assert curve == [(33, 100), (33, 50), (67, 50)]


def test_answers_without_confidence_make_one_point():
    [point] = evaluate(selections=[Selection(each.lines) for each in SELECTIONS]).curve

    assert point.shown_precision == 50


def test_a_wrong_answer_is_a_worse_error_than_none():
    references = [mistake.reference for mistake in evaluate().mistakes]

    assert references == ["question invented", "question missed", "question half"]


def test_groups_questions_by_their_number_of_answer_sentences():
    [breakdown] = evaluate().breakdowns

    assert [(group.name, group.count, group.values) for group in breakdown.groups] == [
        ("0", 1, (None, None, 0, 100)),
        ("1", 2, (100, 50, 50, 50)),
        ("3 to 5", 1, pytest.approx((50, 100 / 3, 40, 100))),
    ]


def test_intervals_are_seeded_and_as_wide_as_theory_says():
    examples = [example(str(number)) for number in range(100)]
    selections = [Selection((1,)), Selection(())] * 50

    figures = evaluate(examples, selections).figures

    assert figures == evaluate(examples, selections).figures
    answered = next(figure for figure in figures if figure.name == "answered")
    assert (answered.low, answered.high) == pytest.approx((40.2, 59.8), abs=1.5)


@pytest.mark.parametrize(("threshold", "f1"), [(None, 0), (0.4, 0), (0.41, 100)])
def test_explicit_unanswerability_follows_the_confidence(journal, threshold, f1):
    examples = [example("1", "sure"), example("2", "unsure", answers=())]
    reader = ScriptedReader(lambda question, *_: ((1,), 0.9 if question == "sure" else 0.4))

    selections = replay_reader(
        examples, reader, Mode.BALANCED, journal, explicit_threshold=threshold
    )

    figures = values(evaluate(examples, selections))
    assert (figures["unanswerable.f1"], figures["shown_precision"]) == (f1, 50)


def test_a_reader_that_can_be_asked_outright_is_asked(journal):
    class Doubter(ScriptedReader):
        def answers(self, question, document):
            return False

    reader = Doubter(lambda *_: ((1,), 1.0))

    [selection] = replay_reader([example()], reader, Mode.BALANCED, journal, explicit_threshold=0.5)

    assert selection.answerable is False


def test_the_report_is_self_contained_and_shows_text_as_text():
    markup = '<script src="x.js"></script>'
    examples = [example("1", markup, lines=(markup, markup, "Falsch.")), example("2")]
    evaluation = evaluate(examples, [Selection((2, 70), 0.9), Selection((1,), 0.5)])
    run = RunDetails(command="reader", dataset=markup, conditions={"model": markup})

    report = lxml.html.fromstring(as_html(run, evaluation))

    assert not report.xpath("//script | //link | //*[@src or @href]")
    assert report.xpath("//p[@class='missed']/text()") == [markup]
    assert report.xpath("//p[@class='wrong']/text()") == ["Falsch."]
    assert len(report.xpath("string(//polyline/@points)").split()) == 2

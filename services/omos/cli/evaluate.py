"""`omos eval`: scores predictions, and replays the reader, the retriever and the pipeline."""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from omos.cli import explanations
from omos.cli.evaluate_dataset import (
    DataOption,
    DatasetChoice,
    GoldOption,
    LanguageOption,
    QuestionLanguageOption,
    RetranslatedOption,
    SplitOption,
)
from omos.cli.evaluate_outputs import (
    FailUnderOption,
    JsonOption,
    MetricsOption,
    Outputs,
    PredictionsOption,
    ReportOption,
    save,
)
from omos.cli.evaluate_replay import build_answerer, open_journal, replay
from omos.domain import InputError, Mode

if TYPE_CHECKING:
    from omos.answering.pipeline import Pipeline
    from omos.evaluation.journal import Journal
    from omos.evaluation.result import Evaluation

app = Typer(help="Measure how well OMoS answers.", epilog=explanations.EVAL, no_args_is_help=True)

_DEFAULT_THRESHOLD = 0.5


class Unanswerability(StrEnum):
    INFERRED = "inferred"
    EXPLICIT = "explicit"


class Removal(StrEnum):
    OWN = "own"
    ALL = "all"
    BOTH = "both"
    NONE = "none"


_PagesOption = Annotated[
    list[Path], Option("--pages", help="An Integreat pages.json or a folder. Repeatable.")
]
_ModeOption = Annotated[
    Mode | None, Option("--mode", help="The operating point (default: OMOS_MODE, else cautious).")
]


@app.command(epilog=explanations.LINES)
def score(
    predictions: Annotated[Path, Option(help='A file of the form {"<id>": [line numbers]}.')],
    gold: GoldOption = None,
    data: DataOption = None,
    split: SplitOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
    report: ReportOption = None,
    metrics: MetricsOption = None,
    fail_under: FailUnderOption = None,
) -> None:
    """Score a file of predictions. Main metric: sentence.f1."""
    from omos.evaluation import line_selection
    from omos.evaluation.dataset import read_predictions
    from omos.evaluation.result import RunDetails
    from omos.settings import load_settings

    outputs = Outputs(as_json, report, metrics, fail_under)
    minimums = outputs.check(
        line_selection.METRICS, line_selection.MAIN_METRIC, [gold, predictions]
    )
    dataset = DatasetChoice(gold, data, split, language).load(load_settings())
    selected = read_predictions(predictions, dataset.examples)
    evaluation = line_selection.evaluate_selections(
        dataset.examples,
        [line_selection.Selection(selected[example.id]) for example in dataset.examples],
        question_language=dataset.question_language,
    )
    run = RunDetails(
        command="score", dataset=dataset.name, conditions={"predictions": predictions.name}
    )
    outputs.publish(run, evaluation, minimums)


@app.command(epilog=explanations.LINES)
def reader(
    mode: _ModeOption = None,
    unanswerability: Annotated[
        Unanswerability,
        Option(help="Infer it from an empty selection, or take the reader's verdict on the page."),
    ] = Unanswerability.INFERRED,
    threshold: Annotated[
        float, Option(min=0, max=1, help="The tagger's confidence that makes an explicit yes.")
    ] = _DEFAULT_THRESHOLD,
    gold: GoldOption = None,
    data: DataOption = None,
    split: SplitOption = None,
    language: LanguageOption = None,
    question_language: QuestionLanguageOption = None,
    retranslated: RetranslatedOption = None,
    predictions: PredictionsOption = None,
    as_json: JsonOption = False,
    report: ReportOption = None,
    metrics: MetricsOption = None,
    fail_under: FailUnderOption = None,
) -> None:
    """Run the reader on each question with its own page. Main metric: sentence.f1."""
    from omos.evaluation import line_selection
    from omos.evaluation.result import RunDetails
    from omos.settings import load_settings

    explicit = unanswerability is Unanswerability.EXPLICIT
    if threshold != _DEFAULT_THRESHOLD and not explicit:
        raise InputError("--threshold has no effect alone; add --unanswerability explicit.")
    outputs = Outputs(as_json, report, metrics, fail_under, predictions)
    minimums = outputs.check(line_selection.METRICS, line_selection.MAIN_METRIC, [gold])
    settings = load_settings(mode=mode)
    choice = DatasetChoice(gold, data, split, language, retranslated, question_language)
    dataset = choice.load(settings)

    from omos.wiring.answering import build_reader

    model = build_reader(settings)
    selections = line_selection.replay_reader(
        dataset.examples,
        model,
        settings.mode,
        open_journal(settings, model.version),
        explicit_threshold=threshold if explicit else None,
    )
    if predictions:
        pairs = zip(dataset.examples, selections, strict=True)
        save(predictions, json.dumps({example.id: each.lines for example, each in pairs}) + "\n")
    evaluation = line_selection.evaluate_selections(
        dataset.examples, selections, question_language=dataset.question_language
    )
    conditions = {
        "model": model.version,
        "mode": settings.mode,
        "unanswerability": f"explicit, threshold {threshold:g}" if explicit else unanswerability,
    }
    run = RunDetails(command="reader", dataset=dataset.name, conditions=conditions)
    outputs.publish(run, evaluation, minimums)


@app.command(epilog=explanations.RETRIEVER)
def retriever(
    pages: _PagesOption,
    seed: Annotated[int, Option(help="Chooses the typos.")] = 0,
    gold: GoldOption = None,
    data: DataOption = None,
    split: SplitOption = None,
    language: LanguageOption = None,
    retranslated: RetranslatedOption = None,
    as_json: JsonOption = False,
    report: ReportOption = None,
    metrics: MetricsOption = None,
    fail_under: FailUnderOption = None,
) -> None:
    """Search the German pages for each question, untranslated. Main metric: top_3."""
    from omos.evaluation import retrieval
    from omos.evaluation.gold_pages import guide_questions
    from omos.evaluation.result import RunDetails
    from omos.guide.sources.local_files import load_guides
    from omos.settings import load_settings

    outputs = Outputs(as_json, report, metrics, fail_under)
    minimums = outputs.check(retrieval.METRICS, retrieval.MAIN_METRIC, [gold, *pages])
    settings = load_settings()
    dataset = DatasetChoice(gold, data, split, language, retranslated).load(settings)
    guides = load_guides(pages)
    questions = guide_questions(dataset.examples, guides, pages)

    searcher, _ = build_answerer(settings, guides)
    journal = open_journal(settings, guides)
    evaluation = retrieval.evaluate_retriever(questions, searcher, journal, seed=seed)
    conditions = {"regions": ", ".join(guides), "seed": str(seed)}
    run = RunDetails(command="retriever", dataset=dataset.name, conditions=conditions)
    outputs.publish(run, evaluation, minimums)


@app.command(epilog=explanations.PIPELINE)
def pipeline(
    pages: _PagesOption,
    mode: _ModeOption = None,
    remove: Annotated[
        Removal,
        Option(help="Ask again without each question's own gold page, or without all of them."),
    ] = Removal.BOTH,
    gold: GoldOption = None,
    data: DataOption = None,
    split: SplitOption = None,
    language: LanguageOption = None,
    retranslated: RetranslatedOption = None,
    as_json: JsonOption = False,
    report: ReportOption = None,
    metrics: MetricsOption = None,
    fail_under: FailUnderOption = None,
) -> None:
    """Ask each answerable question of its region's whole guide. Main metric: right."""
    from omos.evaluation.gold_pages import guide_questions
    from omos.evaluation.pipeline import MAIN_METRIC, evaluate_pipeline, pipeline_metrics
    from omos.guide.sources.local_files import load_guides
    from omos.settings import load_settings

    removals = [name for name in ("own", "all") if remove in (name, Removal.BOTH)]
    outputs = Outputs(as_json, report, metrics, fail_under)
    minimums = outputs.check(pipeline_metrics(removals), MAIN_METRIC, [gold, *pages])
    settings = load_settings(mode=mode)
    dataset = DatasetChoice(gold, data, split, language, retranslated).load(settings)
    guides = load_guides(pages)
    questions = guide_questions(dataset.examples, guides, pages)

    def evaluate(answerer: "Pipeline", journal: "Journal") -> "Evaluation":
        return evaluate_pipeline(questions, answerer, guides, journal, removals)

    outputs.publish(*replay("pipeline", dataset.name, settings, guides, evaluate), minimums)


@app.command(epilog=explanations.MESSAGES)
def messages(
    file: Annotated[Path, Argument(help='One {"text", "expect"} object a line.')],
    pages: _PagesOption,
    mode: _ModeOption = None,
    as_json: JsonOption = False,
    report: ReportOption = None,
    metrics: MetricsOption = None,
    fail_under: FailUnderOption = None,
) -> None:
    """Check each message's outcome against the expected one. Main metric: right."""
    from omos.evaluation import messages as cases
    from omos.guide.sources.local_files import load_guides
    from omos.settings import load_settings

    labelled = cases.read_messages(file)
    outputs = Outputs(as_json, report, metrics, fail_under)
    minimums = outputs.check(cases.message_metrics(labelled), cases.MAIN_METRIC, [file, *pages])
    settings = load_settings(mode=mode)
    guides = load_guides(pages)
    guide, *others = guides.values()
    if others:
        raise InputError(f"The pages are of {' and '.join(guides)}; give those of one region.")

    def evaluate(answerer: "Pipeline", journal: "Journal") -> "Evaluation":
        return cases.evaluate_messages(labelled, answerer, guide, journal)

    outputs.publish(*replay("messages", file.name, settings, guides, evaluate), minimums)


@app.command(epilog=explanations.CASES)
def cases(
    file: Annotated[Path, Argument(help='One {"text" or "texts", "evidence"} object a line.')],
    pages: _PagesOption,
    mode: _ModeOption = None,
    as_json: JsonOption = False,
    report: ReportOption = None,
    metrics: MetricsOption = None,
    fail_under: FailUnderOption = None,
) -> None:
    """Check whether each reply quotes lines that help. Main metric: helped.all."""
    from omos.evaluation import everyday
    from omos.guide.sources.local_files import load_guides
    from omos.settings import load_settings

    guides = load_guides(pages)
    asked = everyday.read_cases(file, list(guides))
    outputs = Outputs(as_json, report, metrics, fail_under)
    minimums = outputs.check(everyday.case_metrics(asked), everyday.MAIN_METRIC, [file, *pages])
    settings = load_settings(mode=mode)

    def evaluate(answerer: "Pipeline", journal: "Journal") -> "Evaluation":
        return everyday.evaluate_cases(asked, answerer, guides, journal)

    outputs.publish(*replay("cases", file.name, settings, guides, evaluate), minimums)

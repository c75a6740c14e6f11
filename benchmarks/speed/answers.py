"""A page and a whole question, side by side with the reference, the peer and the limit."""

from collections.abc import Callable, Sequence
from random import Random
from statistics import median
from typing import TypeVar

from benchmarks.speed import rivals
from benchmarks.speed.workload import Row, Workload, against, seconds
from omos.inference.model_files import READER_BASE_MODEL, fetch_model
from omos.progress import track
from omos.reader.windows import WindowCutter
from omos.settings import load_settings
from omos.wiring.answering import build_pipeline
from omos.wiring.translation import build_translator

# The reference takes seconds a question.
_SAMPLE = 30

_Task = TypeVar("_Task")


def measure(workload: Workload) -> list[Row]:
    settings = load_settings()
    pipeline = build_pipeline(settings, workload.guides, build_translator(settings))
    base_model = fetch_model(READER_BASE_MODEL)
    german, english = (
        {region: workload.pages(region, language) for region in workload.guides}
        for language in ("de", "en")
    )
    reference, peer = rivals.Reference(base_model, german), rivals.Peer(english)
    examples = _sample(workload.examples("de"))

    page = _medians(
        examples,
        lambda each: pipeline.reader.reader.read(each.question, [each.lines], settings.mode),
        lambda each: reference.read(each.question, each.lines),
    )
    cutter = WindowCutter(base_model)
    work = median(rivals.multiplications(cutter.cut(e.question, e.lines)) for e in examples)
    limit = page[0], work / rivals.multiplications_per_second()
    in_german = _medians(
        _sample(workload.questions("de")),
        pipeline.answer,
        lambda question: reference.answer(question.region, question.text),
    )
    in_english = _medians(
        _sample(workload.questions("en")),
        pipeline.answer,
        lambda question: peer.answer(question.region, question.text),
    )
    return [
        Row("One page, against the reference", against(*page), _faster(*page), "10"),
        Row("One page, against the limit", against(*limit), f"{limit[0] / limit[1]:.1f} times it"),
        Row("A question, against the reference", against(*in_german), _faster(*in_german), "20"),
        Row("A question, against the peer", against(*in_english), _faster(*in_english), "3"),
    ]


def _sample(tasks: Sequence[_Task]) -> list[_Task]:
    return Random(0).sample(tasks, _SAMPLE)


def _medians(
    tasks: Sequence[_Task], ours: Callable[[_Task], object], theirs: Callable[[_Task], object]
) -> tuple[float, float]:
    """In turns, so that whatever else the machine does slows both alike."""
    # This also fills the answer sheet, which a server has before anyone asks.
    for task in tasks:
        ours(task)
    theirs(tasks[0])
    pairs = [(seconds(ours, task), seconds(theirs, task)) for task in track(tasks, "Timing")]
    return median(pair[0] for pair in pairs), median(pair[1] for pair in pairs)


def _faster(ours_seconds: float, theirs_seconds: float) -> str:
    return f"{theirs_seconds / ours_seconds:.1f} times faster"

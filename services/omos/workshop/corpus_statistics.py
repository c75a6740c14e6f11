"""Describes an exported set: its size, its answers, and how well the volunteers agreed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from itertools import pairwise
from statistics import fmean

from omos.workshop.agreement import Pair, measure_agreement
from omos.workshop.export import ExportedCorpus, LabelledQuestion, left_out
from omos.workshop.splits import SHARES


def describe(corpus: ExportedCorpus) -> dict[str, object]:
    """Counts each question once, in the language in which it was written."""
    pairs = [(q.pair, len(q.page.lines) - 1) for q in corpus.questions if q.pair]
    return {
        **_describe(corpus.entries),
        "splits": {
            split: _describe([entry for entry in corpus.entries if entry.split == split])
            for split in SHARES
        },
        "left_out": left_out(corpus),
        "agreement": {
            "before_filter": _agreement(pairs),
            "after_filter": _agreement([(pair, lines) for pair, lines in pairs if pair.agrees]),
        },
    }


def _describe(entries: Sequence[LabelledQuestion]) -> dict[str, object]:
    answers = [entry.label.lines for entry in entries if entry.label.lines]
    return {
        "questions": len(entries),
        "pages": len({entry.question.page.path for entry in entries}),
        "unanswerable": len(entries) - len(answers),
        "answers_with_gaps": sum(any(b - a > 1 for a, b in pairwise(each)) for each in answers),
        "hard": sum(entry.question.is_hard for entry in entries),
        "labelled_by": Counter(entry.labelled_by for entry in entries),
        "languages": Counter(entry.language for entry in entries),
        "origins": Counter(entry.question.origin for entry in entries),
        "mean_question_words": _mean([len(entry.text.split()) for entry in entries]),
        "mean_page_lines": _mean([len(entry.lines) for entry in entries]),
        "mean_answer_lines": _mean([len(answer) for answer in answers]),
    }


def _agreement(pairs: Sequence[tuple[Pair, int]]) -> dict[str, float | None] | None:
    agreement = measure_agreement(pairs)
    if agreement is None:
        return None
    return {name: value and round(value, 3) for name, value in asdict(agreement).items()}


def _mean(values: Sequence[int]) -> float | None:
    return round(fmean(values), 1) if values else None

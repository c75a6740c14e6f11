"""Evaluates whether the retriever finds a question's page among all pages of its region."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from omos.evaluation.bootstrap import estimate, share
from omos.evaluation.gold_pages import GuideQuestion
from omos.evaluation.journal import Journal
from omos.evaluation.line_selection import marked_page
from omos.evaluation.ports import Searcher
from omos.evaluation.result import Evaluation, MarkedLine, Mistake, ShownPage
from omos.evaluation.rewordings import as_keywords, with_typos

_DEPTHS = (1, 3, 10)
# Each wording's prefix in a metric's name, and its label.
_WORDINGS = {"": "As written", "typos.": "With typos", "keywords.": "Keywords only"}
METRICS = {
    f"{prefix}top_{depth}": f"{label}: gold page in top {depth}"
    for prefix, label in _WORDINGS.items()
    for depth in _DEPTHS
}
MAIN_METRIC = "top_3"
_GOOD_RANK = 3


@dataclass(frozen=True, slots=True)
class Ranking:
    query: str
    # From 1; one past the deepest depth when the gold page is not among the results.
    gold_rank: int
    titles: tuple[str, ...]


def evaluate_retriever(
    questions: Sequence[GuideQuestion], searcher: Searcher, journal: Journal, *, seed: int
) -> Evaluation:
    """Search for every question as written, with seeded typos, and as keywords."""

    def search(task: tuple[GuideQuestion, tuple[str, ...]]) -> tuple[Ranking, ...]:
        question, queries = task
        return tuple(_ranking(searcher, question, query) for query in queries)

    tasks = [(question, _queries(question.example.question, seed)) for question in questions]
    rankings = journal.replay(tasks, search, tuple[Ranking, ...])
    return Evaluation(
        count=len(questions),
        figures=estimate(rankings, _measure, METRICS),
        mistakes=_mistakes(questions, rankings),
    )


def _queries(text: str, seed: int) -> tuple[str, ...]:
    return text, with_typos(text, seed), as_keywords(text)


def _ranking(searcher: Searcher, question: GuideQuestion, query: str) -> Ranking:
    pages = [candidate.page for candidate in searcher.search(question.region, query)]
    ranks = (rank for rank, page in enumerate(pages, 1) if page.path == question.gold_path)
    return Ranking(query, next(ranks, _DEPTHS[-1] + 1), tuple(page.title for page in pages))


def _measure(rankings: Sequence[tuple[Ranking, ...]]) -> Mapping[str, float | None]:
    return {
        f"{prefix}top_{depth}": share([each[wording].gold_rank <= depth for each in rankings])
        for wording, prefix in enumerate(_WORDINGS)
        for depth in _DEPTHS
    }


def _mistakes(
    questions: Sequence[GuideQuestion], rankings: Sequence[tuple[Ranking, ...]]
) -> tuple[Mistake, ...]:
    misses = []
    for question, wordings in zip(questions, rankings, strict=True):
        # One entry a question: what fails as written says nothing new with typos.
        for wording, ranking in enumerate(wordings):
            if ranking.gold_rank > _GOOD_RANK:
                misses.append((wording, ranking, question))
                break
    misses.sort(key=lambda miss: (miss[0], -miss[1].gold_rank))
    labels = list(_WORDINGS.values())
    return tuple(_mistake(labels[wording], ranking, asked) for wording, ranking, asked in misses)


def _mistake(wording: str, ranking: Ranking, question: GuideQuestion) -> Mistake:
    found = ranking.gold_rank <= _DEPTHS[-1]
    place = f"at rank {ranking.gold_rank}" if found else f"not in the top {_DEPTHS[-1]}"
    results = tuple(
        MarkedLine(text=f"{rank}. {title}", selected=True)
        for rank, title in enumerate(ranking.titles[:_GOOD_RANK], 1)
    )
    return Mistake(
        reference=f"question {question.example.id}",
        question=ranking.query,
        verdict=f"{wording}: gold page {place}",
        pages=(ShownPage(caption="Found instead", lines=results), marked_page(question.example)),
    )

"""Fits each weighing in turn, on what the ones before it let through, and then the thresholds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import median_high

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax
from sklearn.linear_model import LogisticRegression

from omos.answering.fitted_weights import Weighings
from omos.answering.judge import Finding, Judge, Thresholds
from omos.answering.ports import Search
from omos.domain import Mode
from omos.inference.ports import Vectors
from omos.inference.weighing import Weighing
from omos.language.tidy_text import tidied
from omos.needs.catalogue import catalogue
from omos.needs.sheet import entry_signals, worth_reading
from omos.progress import track
from omos.retriever.search import RankingWeights, message_signals, need_signals
from omos.training.trials import Trial, TrialGround
from omos.training.wordings import LabelledMessage

_Row = tuple[Mapping[str, float], bool | None]
_Ranking = tuple[Mapping[str, Vectors], NDArray[np.bool_]]
# A section's chance, whether it helped, whether it misled, and its weight.
_Outcome = tuple[float, bool | None, bool, float]

_RIVALS = 40
_PENALTY = 0.002
# What a mistake costs, where a section that helps gains 1. These are choices, not measurements.
# The labels miss useful sections, so a useless answer costs less here than it does an asker.
_COST_OF_A_USELESS_ANSWER = {Mode.CAUTIOUS: 0.8, Mode.BALANCED: 0.5}
_COST_OF_A_USELESS_CHOICE = 0.25
_COST_OF_MISLEADING = 8.0
_PERSONAL_MARGIN = 0.1
_SAME_GAIN = 0.03
# Below a section that helps, a useless one only costs reading time.
_SHARE_IF_FURTHER = 0.8
# Our wordings are spread evenly over all needs, but guides are written for what is asked most.
_UNANSWERABLE_SHARE = 0.25
_THRESHOLDS = tuple(step / 20 for step in range(1, 20))


def fit_weighings(
    grounds: Sequence[TrialGround], wordings: Sequence[LabelledMessage], messages_each: int
) -> Weighings:
    weighings = fit_search(grounds, wordings, messages_each)
    trials = [
        ground.trial(guides, message)
        for ground in grounds
        for guides in [ground.guide_search(weighings)]
        for message in track(ground.messages(wordings, messages_each), f"Asking {ground.region}")
    ]
    return replace(weighings, judge=fit_judge(trials))


def fit_search(
    grounds: Sequence[TrialGround], wordings: Sequence[LabelledMessage], messages_each: int
) -> Weighings:
    nothing = Weighing({})
    weighings = Weighings(
        ranking=RankingWeights(need=nothing, message=nothing),
        sheet=nothing,
        judge=Judge(weighing=nothing, thresholds={}, personal_thresholds={}),
    )
    by_need = _logistic([row for each in grounds for row in _need_rows(each, weighings)])
    weighings = replace(weighings, ranking=replace(weighings.ranking, need=by_need))
    by_reader = _logistic([row for each in grounds for row in _sheet_rows(each, weighings)])
    weighings = replace(weighings, sheet=by_reader)
    rankings = [
        ranking
        for ground in grounds
        for ranking in _rankings(ground, weighings, ground.messages(wordings, messages_each))
    ]
    return replace(weighings, ranking=replace(weighings.ranking, message=_listwise(rankings)))


def fit_judge(trials: Sequence[Trial]) -> Judge:
    share = sum(trial.is_answerable for trial in trials) / len(trials)
    weights = {True: (1 - _UNANSWERABLE_SHARE) / share, False: _UNANSWERABLE_SHARE / (1 - share)}
    rows = [
        ((finding.signals, said.helps), weights[trial.is_answerable])
        for trial in trials
        for finding, said in trial.judged
    ]
    weighing = _logistic(*zip(*rows, strict=True))
    judge = Judge(weighing=weighing, thresholds={}, personal_thresholds={})
    general, personal = (
        _thresholds([t for t in trials if t.judged and t.is_personal is kind], judge, weights)
        for kind in (False, True)
    )
    # A second section is often for the other case, which the labels do not always show.
    personal = {
        mode: replace(each, further=max(each.further, round(each.answer + _PERSONAL_MARGIN, 2)))
        for mode, each in personal.items()
    }
    return replace(judge, thresholds=general, personal_thresholds=personal)


def _thresholds(
    trials: Sequence[Trial], judge: Judge, weights: Mapping[bool, float]
) -> dict[Mode, Thresholds]:
    line = max(_THRESHOLDS, key=lambda least: _line_score(trials, least))
    best: list[_Outcome] = []
    further: list[_Outcome] = []
    for trial in trials:
        weight = weights[trial.is_answerable]
        outcomes = (
            (each.chance(judge), said.helps, bool(_quoted(each, line) & said.misleading), weight)
            for each, said in trial.judged
        )
        first, *others = sorted(outcomes, key=lambda outcome: -outcome[0])
        best.append(first)
        further += others
    return {
        mode: Thresholds(
            answer=_best_threshold(best, cost, _COST_OF_MISLEADING),
            further=_best_threshold(further, cost * _SHARE_IF_FURTHER, _COST_OF_MISLEADING),
            choice=_best_threshold([*best, *further], _COST_OF_A_USELESS_CHOICE, 0),
            line=line,
        )
        for mode, cost in _COST_OF_A_USELESS_ANSWER.items()
    }


def _serves(ground: TrialGround, need: str) -> Callable[[str, range], bool | None]:
    def serves(path: str, lines: range) -> bool | None:
        if ground.labelled[path].page.is_reviewed:
            return None
        service = ground.labelled[path].services.get(need)
        if service is None or service.lines.isdisjoint(lines):
            return False
        return None if service.main.isdisjoint(lines) else True

    return serves


def _need_rows(ground: TrialGround, weighings: Weighings) -> Iterator[_Row]:
    guides = ground.guide_search(weighings)
    index = guides.retriever.index(ground.region)
    for need in catalogue().values():
        signals = need_signals(index, need, guides.interpreter.recogniser.prototype(need.id))
        serves = _serves(ground, need.id)
        for position in np.argsort(-signals["meaning"] - signals["term_words"] / 4)[:_RIVALS]:
            place = index.places[position]
            own = {name: float(values[position]) for name, values in signals.items()}
            yield own, serves(place.page.path, place.section.lines)


def _sheet_rows(ground: TrialGround, weighings: Weighings) -> Iterator[_Row]:
    guides = ground.guide_search(weighings)
    index = guides.retriever.index(ground.region)
    for need in track(catalogue().values(), f"Reading {ground.region}"):
        leads = worth_reading(guides.leads(ground.region, need))
        read = ground.models.confidences(need.question(), [lead.document for lead in leads])
        for lead, confidence in zip(leads, read, strict=True):
            section = index.places[index.positions[lead.path, lead.section]].section
            yield (
                entry_signals(lead, confidence),
                _serves(ground, need.id)(lead.path, section.lines),
            )


def _rankings(
    ground: TrialGround, weighings: Weighings, messages: Sequence[LabelledMessage]
) -> Iterator[_Ranking]:
    """For each message that the guide answers: all sections' signals, and which of them help."""
    guides = ground.guide_search(weighings)
    index = guides.retriever.index(ground.region)
    for message in messages:
        said = [ground.relevance(p.page.path, p.section, message).helps for p in index.places]
        if any(said):
            search = Search(text=tidied(message.text), language=message.language)
            query = guides.query(ground.region, search, guides.interpreter.understand(search)).query
            is_known = np.array([each is not None for each in said])
            signals = {name: each[is_known] for name, each in message_signals(index, query).items()}
            yield signals, np.array([each for each in said if each is not None])


def _logistic(rows: Sequence[_Row], weights: Sequence[float] | None = None) -> Weighing:
    kept = [position for position, (_, label) in enumerate(rows) if label is not None]
    names = sorted({name for signals, _ in rows for name in signals})
    table = np.array([[rows[i][0].get(name, 0) for name in names] for i in kept], dtype=float)
    centre, spread = table.mean(axis=0), table.std(axis=0) + 0.05
    model = LogisticRegression(C=0.3, max_iter=500)
    model.fit(
        (table - centre) / spread,
        [rows[i][1] for i in kept],
        weights and [weights[i] for i in kept],
    )
    fitted = model.coef_[0] / spread
    bias = float(model.intercept_[0] - fitted @ centre)
    return Weighing(dict(zip(names, fitted.round(3).tolist(), strict=True)), round(bias, 3))


def _listwise(rankings: Sequence[_Ranking]) -> Weighing:
    """The weights that give the sections that help the largest share of each message's chance."""
    names = sorted({name for signals, _ in rankings for name in signals})
    tables = [
        (np.array([signals.get(name, np.zeros(len(helps))) for name in names]).T, helps)
        for signals, helps in rankings
    ]

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        value, slope = _PENALTY * float(weights @ weights) / 2, _PENALTY * weights
        for table, helps in tables:
            scores = table @ weights
            value += float(logsumexp(scores) - scores[helps].mean()) / len(tables)
            slope = slope + (softmax(scores) @ table - table[helps].mean(axis=0)) / len(tables)
        return value, slope

    fitted = minimize(loss, np.zeros(len(names)), jac=True, options={"maxiter": 60}).x
    return Weighing(dict(zip(names, fitted.round(3).tolist(), strict=True)))


def _best_threshold(outcomes: Sequence[_Outcome], if_useless: float, if_misleading: float) -> float:
    gains = {True: 1.0, None: 0.0, False: -if_useless}

    def gain(least: float) -> float:
        return sum(
            (gains[helps] - misleads * if_misleading) * weight
            for chance, helps, misleads, weight in outcomes
            if chance >= least
        )

    # The gain is nearly flat around its peak, so the peak itself jumps with a few messages.
    peak = max(map(gain, _THRESHOLDS))
    enough = peak - _SAME_GAIN * abs(peak)
    return median_high(least for least in _THRESHOLDS if gain(least) >= enough)


def _quoted(finding: Finding, least: float) -> set[int]:
    lowest = min(least, max(finding.line_scores.values(), default=0))
    return {index for index, score in finding.line_scores.items() if score >= lowest}


def _line_score(trials: Sequence[Trial], least: float) -> float:
    """The lines' F1 over the sections that help, less the harm that they do."""
    scores = []
    for finding, said in (pair for trial in trials for pair in trial.judged if pair[1].helps):
        chosen = _quoted(finding, least) - (said.optional - said.answers)
        f1 = 2 * len(chosen & said.answers) / (len(chosen) + len(said.answers))
        scores.append(f1 - _COST_OF_MISLEADING * bool(chosen & said.misleading))
    return float(np.mean(scores))

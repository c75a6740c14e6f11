"""Weighs the reader's confidence and the retriever's score into one log-odds that a page is right.

The weights are a logistic regression's; docs/quality.md names what it was fitted on.
"""

from dataclasses import dataclass
from math import log

from scipy.special import logit

from omos.domain import Mode

LEAST_MERIT = {Mode.CAUTIOUS: -0.55, Mode.BALANCED: -1.0}
# More confidence than this counts no further, so a page far enough behind need not be read.
HIGHEST_CONFIDENCE = 0.95
# A longer message is a story, and no more specific for that.
_MOST_WORDS = 12
# Otherwise the longest pages could never answer.
_MOST_LINES = 50


@dataclass(frozen=True, slots=True, kw_only=True)
class Match:
    retriever_score: float
    question_words: int
    page_lines: int
    is_across_languages: bool

    def merit(self, confidence: float) -> float:
        return (
            0.64 * float(logit(min(confidence, HIGHEST_CONFIDENCE)))
            + 0.39 * self.retriever_score
            # A few words ask broadly, and a long page has more lines that fit by chance.
            - 1.17 * log(min(max(self.question_words, 1), _MOST_WORDS))
            - 0.86 * log(min(self.page_lines + 2, _MOST_LINES))
            # Both models are less sure across languages, also where they are right.
            + 1.3 * self.is_across_languages
            + 0.16
        )

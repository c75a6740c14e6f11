"""Weighs the reader's confidence and the retriever's score into one log-odds that a page is right.

The weights are a logistic regression's; docs/quality.md names what it was fitted on.
"""

from dataclasses import dataclass
from math import log

from scipy.special import logit

from omos.domain import Mode

LEAST_MERIT = {Mode.CAUTIOUS: -0.7, Mode.BALANCED: -1.2}
# More confidence than this counts no further, so a page far enough behind need not be read.
HIGHEST_CONFIDENCE = 0.98
# A longer message is a story, and no more specific for that.
_MOST_WORDS = 12


@dataclass(frozen=True, slots=True, kw_only=True)
class Match:
    retriever_score: float
    question_words: int
    page_lines: int
    is_across_languages: bool

    def merit(self, confidence: float) -> float:
        return (
            0.56 * float(logit(min(confidence, HIGHEST_CONFIDENCE)))
            + 0.37 * self.retriever_score
            # A few words ask broadly, and a long page has more lines that fit by chance.
            - 0.94 * log(min(max(self.question_words, 1), _MOST_WORDS))
            - 0.69 * log(self.page_lines + 1)
            # Both models are less sure across languages, also where they are right.
            + 1.41 * self.is_across_languages
            - 1.12
        )

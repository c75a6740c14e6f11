"""Which of the ranked sections the reader gets. Reading is most of what a question costs."""

from collections.abc import Iterable, Iterator
from math import log

from omos.retriever.search import Hit

# At most this many sections, and no more once they have this many characters.
MOST_SECTIONS = 7
_MOST_CHARACTERS = 3_200
# A section with less of the chance than this is never worth reading.
_LEAST_SCORE = log(0.004)
# The few that come near the best hold nearly all answers.
_FRONT_RUNNERS = 4
_LEAST_SCORE_IN_FRONT = log(0.03)
_MOST_BEHIND = log(10)


def shortlist(ranked: Iterable[Hit]) -> list[Hit]:
    """Where one of the first is for some statuses, those for the others must stand beside it."""
    possible = list(_possible(ranked))
    front = possible[:_FRONT_RUNNERS]
    least = max([_LEAST_SCORE_IN_FRONT, *(hit.score - _MOST_BEHIND for hit in front)])
    has_cases = any(hit.place.audience for hit in front)
    return [
        hit
        for rank, hit in enumerate(possible)
        if rank == 0
        or (rank < _FRONT_RUNNERS and hit.score >= least)
        or (has_cases and hit.place.audience)
    ]


def _possible(ranked: Iterable[Hit]) -> Iterator[Hit]:
    characters = 0
    for count, hit in enumerate(ranked):
        is_enough = count == MOST_SECTIONS or characters >= _MOST_CHARACTERS
        if count and (is_enough or hit.score < _LEAST_SCORE):
            return
        characters += sum(len(hit.place.page.lines[i].text) for i in hit.place.section.lines)
        yield hit

"""Cuts a question and a page into the token windows that the tagger reads."""

from dataclasses import dataclass
from math import ceil, log1p
from pathlib import Path

from omos.inference.tokens import END, START, Tokeniser
from omos.reader.ports import Document

WINDOW_TOKENS = 448
_QUESTION_TOKENS = 96
_TITLE_TOKENS = 32
# Marks tokens that belong to no line: the question and the separators.
NO_LINE = -1
SHAPE_FEATURES = 6


@dataclass(frozen=True, slots=True)
class Window:
    tokens: tuple[int, ...]
    # For each token, the index of its line.
    lines: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class WindowedPage:
    windows: tuple[Window, ...]
    # For each line, what its form says: position, length and closing mark.
    shapes: tuple[tuple[float, ...], ...]

    @property
    def token_count(self) -> int:
        return sum(len(window.tokens) for window in self.windows)


class WindowCutter:
    def __init__(self, model_folder: Path) -> None:
        self._tokens = Tokeniser(model_folder)

    def cut(self, question: str, document: Document) -> WindowedPage:
        """Every token of every line lands in a window; each window repeats question and title."""
        # A long message ends in its question, so the end is what stays.
        asked = self._tokens(question)[-_QUESTION_TOKENS:]
        lines = [self._tokens(_closed(line)) for line in document]
        title = lines[0][:_TITLE_TOKENS]
        opening = [START, *asked, END, END]
        body = [[(token, index) for token in line] for index, line in enumerate(lines)]
        body[0] = body[0][len(title) :]

        windows = []
        for part in _even_parts(body, room=WINDOW_TOKENS - len(opening) - len(title) - 1):
            tokens = (*opening, *title, *(token for token, _ in part), END)
            owners = [NO_LINE] * len(opening) + [0] * len(title) + [line for _, line in part]
            windows.append(Window(tokens, (*owners, NO_LINE)))
        shapes = tuple(
            _shape(text.rstrip(), len(lines[index]), index, len(lines))
            for index, text in enumerate(document)
        )
        return WindowedPage(tuple(windows), shapes)


def _closed(line: str) -> str:
    # The model has no token for a line break, and would run headings and list items together.
    return line if line.rstrip().endswith((".", "!", "?", "؟", ":")) else f"{line};"


def _even_parts(lines: list[list[tuple[int, int]]], *, room: int) -> list[list[tuple[int, int]]]:
    """Split between lines into parts of like size; only a line longer than a window is split."""
    total = sum(map(len, lines))
    target = total / max(1, ceil(total / room))
    parts: list[list[tuple[int, int]]] = [[]]
    for line in lines:
        for start in range(0, len(line), room):
            piece = line[start : start + room]
            if len(parts[-1]) >= target or len(parts[-1]) + len(piece) > room:
                parts.append([])
            parts[-1].extend(piece)
    return parts


def _shape(text: str, token_count: int, index: int, line_count: int) -> tuple[float, ...]:
    return (
        index / line_count,
        1 / (1 + index),
        log1p(token_count) / 3,
        float(text.endswith(":")),
        float(text.endswith(("?", "؟"))),
        float(text.endswith((".", "!"))),
    )

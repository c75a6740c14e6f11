"""Several pages as the arrays that the tagger's network takes in one pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from omos.inference.ports import Vectors
from omos.inference.transformer import Numbers, Packed
from omos.reader.windows import NO_LINE, SHAPE_FEATURES, WindowedPage


@dataclass(frozen=True, slots=True, kw_only=True)
class PageBatch:
    windows: Packed
    # For each window, the number of its page.
    pages: Numbers
    # For each token, its line among those of all pages; past the last where it has none.
    lines: Numbers
    is_line: NDArray[np.bool_]  # (pages, most lines)
    shapes: Vectors  # (pages, most lines, features)

    @classmethod
    def of(cls, pages: Sequence[WindowedPage]) -> Self:
        windows = [window for page in pages for window in page.windows]
        packed = Packed.of([window.tokens for window in windows])
        page_numbers = np.arange(len(pages)).repeat([len(page.windows) for page in pages])
        counts = np.array([len(page.shapes) for page in pages])
        is_line = np.arange(counts.max()) < counts[:, None]
        shapes = np.zeros((*is_line.shape, SHAPE_FEATURES), np.float32)
        features = chain.from_iterable(shape for page in pages for shape in page.shapes)
        shapes[is_line] = np.fromiter(features, np.float32).reshape(-1, SHAPE_FEATURES)
        on_page = Packed.of([window.lines for window in windows]).tokens
        lines = page_numbers[packed.windows] * counts.max() + on_page
        return cls(
            windows=packed,
            pages=page_numbers,
            lines=np.where(on_page == NO_LINE, is_line.size, lines),
            is_line=is_line,
            shapes=shapes,
        )

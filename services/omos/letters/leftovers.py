"""Tesseract passes over a ruled table, and now and then a line, and says nothing of it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image
from scipy import ndimage

from omos.letters import tesseract
from omos.letters.sheet import INK, TYPE_HEIGHT
from omos.letters.words import Word

# Stands for a line that nothing could be made of.
_GAP = "…"
_LEAST_CONFIDENCE = 0.5
_MOST_LINES = 40
_PADDING = 4


def without_rules(scan: Image.Image) -> Image.Image:
    """Rubs out the straight parts of whatever is far larger than a letter."""
    levels = np.array(scan)
    shapes, _ = ndimage.label(levels < 200)
    for number, box in enumerate(ndimage.find_objects(shapes), start=1):
        shape = shapes[box] == number
        height, width = shape.shape
        is_a_rule = width > 8 * TYPE_HEIGHT and shape.sum() < width * TYPE_HEIGHT / 4
        if height > 3 * TYPE_HEIGHT or is_a_rule:
            for size in ((1, 2 * TYPE_HEIGHT + 1), (3 * TYPE_HEIGHT // 2 + 1, 1)):
                straight = ndimage.maximum_filter(ndimage.minimum_filter(shape, size), size)
                levels[box][ndimage.maximum_filter(straight, 3)] = 255
    return Image.fromarray(levels)


def passed_over(scan: Image.Image, read: Sequence[Word]) -> list[list[Word]]:
    """The lines of print that none of these words covers, each read by itself."""
    boxes = _uncovered(scan, read)[:_MOST_LINES]
    readings = tesseract.recognise_each([scan.crop(box) for box in boxes], tesseract.GERMAN)
    lines = []
    for (left, top, right, bottom), words in zip(boxes, readings, strict=True):
        top, bottom = top + _PADDING, bottom - _PADDING
        if any(len(word.text) > 1 and word.confidence >= _LEAST_CONFIDENCE for word in words):
            moved = (replace(w, left=left + w.left, right=left + w.right) for w in words)
            lines.append([replace(word, top=top, bottom=bottom) for word in moved])
        elif right - left > 5 * TYPE_HEIGHT:
            gap = Word(text=_GAP, left=left, right=right, top=top, bottom=bottom, is_unsure=True)
            lines.append([gap])
    return lines


def _uncovered(scan: Image.Image, read: Sequence[Word]) -> list[tuple[int, int, int, int]]:
    ink = np.asarray(scan) < INK
    for word in read:
        top, left = (max(0, int(edge) - _PADDING) for edge in (word.top, word.left))
        ink[top : int(word.bottom) + _PADDING, left : int(word.right) + _PADDING] = False
    runs, _ = ndimage.label(ndimage.maximum_filter1d(ink, TYPE_HEIGHT, axis=1))
    boxes = []
    for rows, columns in ndimage.find_objects(runs):
        height, width = ink[rows, columns].shape
        # Print has a stroke or two for each letter; a fold or the sheet's edge has not.
        strokes = np.diff(ink[(rows.start + rows.stop) // 2, columns]).sum() / 2
        is_print = strokes >= max(4, 0.7 * width / TYPE_HEIGHT)
        if is_print and 0.7 * TYPE_HEIGHT < height < 2 * TYPE_HEIGHT:
            top, bottom = max(0, rows.start - _PADDING), min(scan.height, rows.stop + _PADDING)
            boxes.append((columns.start, top, columns.stop, bottom))
    return boxes

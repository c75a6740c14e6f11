"""Makes a photo of a sheet look like a scan: even light, level lines, type of one size."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from scipy import ndimage

from omos.letters.lighting import evenly_lit, shrunk

Points = NDArray[np.float64]

# The lines are measured on a copy of this size.
_LINES_SIDE = 1600
# The grey level below which a pixel counts as print.
INK = 150
_FEWEST_SPOTS = 12
_MOST_POINTS = 12_000
# In pixels: the usual height of a letter, small and capital ones together.
TYPE_HEIGHT = 24
_MOST_PIXELS = 12_000_000
_MARGIN = 2 * TYPE_HEIGHT
_SAMPLE_LINES = 3


@dataclass(frozen=True, slots=True)
class Tilt:
    """How the lines run: their angle, and how much they converge, as on a sheet held askew."""

    degrees: float
    convergence: float = 0.0

    def levelled(self, points: Points) -> Points:
        cos, sin = math.cos(math.radians(self.degrees)), math.sin(math.radians(self.degrees))
        x, y = cos * points[0] + sin * points[1], cos * points[1] - sin * points[0]
        depth = 1 + self.convergence * x / _LINES_SIDE
        return np.array([x / depth, y / depth])

    def turn(self, flip: int) -> int:
        """The quarter turns, in degrees clockwise, that set the photo upright."""
        return (flip - 90 * round(self.degrees / 90)) % 360

    def inverse(self) -> Points:
        """The matrix that takes levelled points back."""
        cos, sin = math.cos(math.radians(self.degrees)), math.sin(math.radians(self.degrees))
        return np.array([[cos, -sin, 0], [sin, cos, 0], [-self.convergence / _LINES_SIDE, 0, 1]])


@dataclass(frozen=True, slots=True)
class PhotographedSheet:
    # Black on white, in the photo's size.
    even: Image.Image
    # The ink of what may be letters, from the centre of the small copy, and each point's spot.
    points: Points
    spots: NDArray[np.int32 | np.intp]
    # Pixels of the photo to one of the small copy.
    zoom: float

    @classmethod
    def of(cls, photo: Image.Image) -> Self | None:
        """None where nothing looks like print."""
        even = evenly_lit(photo)
        small = shrunk(even, _LINES_SIDE)
        spots, _ = ndimage.label(np.asarray(small) < INK, np.ones((3, 3)))
        sides = np.array([[0, 0], *map(_sides, ndimage.find_objects(spots))])
        is_letter = (sides.max(axis=1) >= 4) & (sides.min(axis=1) <= _LINES_SIDE / 25)
        # Rules, the sheet's edge and the grain of a table are far longer than wide.
        is_letter &= sides.max(axis=1) <= 12 * sides.min(axis=1)
        if is_letter.sum() < _FEWEST_SPOTS:
            return None
        y, x = np.nonzero(is_letter[spots])
        points = np.array([x - small.width / 2, y - small.height / 2])
        return cls(even, points, spots[y, x], even.width / small.width)

    def tilt(self, across: Tilt | None = None) -> Tilt:
        """The likeliest way for the lines to run, or the likeliest at right angles to that."""
        points = self.points[:, :: self.points.shape[1] // _MOST_POINTS + 1]

        def best(tilts: Iterable[Tilt]) -> Tilt:
            return max(tilts, key=lambda tilt: _stripiness(tilt.levelled(points)[1]))

        tilt = Tilt(across.degrees + 90) if across else best(map(Tilt, range(-45, 135)))
        # Of equally good ones, the first and so the least tilted wins.
        steps = sorted(range(-4, 5), key=abs)
        for size in (1, 0.25):
            tilt = best(
                Tilt(tilt.degrees + 0.4 * size * turn, tilt.convergence + 0.06 * size * lean)
                for lean in steps
                for turn in steps
            )
        return tilt

    def type_height(self, tilt: Tilt) -> float:
        """In pixels of the photo. Specks count for little, since they have little ink."""
        y = tilt.levelled(self.points)[1]
        highest, lowest = (np.full(self.spots.max() + 1, end) for end in (-np.inf, np.inf))
        np.maximum.at(highest, self.spots, y)
        np.minimum.at(lowest, self.spots, y)
        return float(np.median((highest - lowest)[self.spots]) + 1) * self.zoom

    def levelled(self, tilt: Tilt) -> Image.Image:
        """The printed part, upright or upside down."""
        points = tilt.levelled(self.points)
        start, size = points.min(axis=1), np.ptp(points, axis=1) + 1
        scale = TYPE_HEIGHT * self.zoom / self.type_height(tilt)
        scale = min(scale, math.sqrt(_MOST_PIXELS / size.prod()))
        start = start - _MARGIN / scale
        width, height = (size * scale + 2 * _MARGIN).astype(int).tolist()
        # A transform does not average the pixels that it skips.
        source = shrunk(self.even, round(max(self.even.size) * 1.3 * scale / self.zoom))
        zoom = self.zoom * source.width / self.even.width
        into = np.array([[1 / scale, 0, start[0]], [0, 1 / scale, start[1]], [0, 0, 1]])
        out = np.array([[zoom, 0, source.width / 2], [0, zoom, source.height / 2], [0, 0, 1]])
        matrix = out @ tilt.inverse() @ into
        return source.transform(
            (width, height),
            Image.Transform.PERSPECTIVE,
            (matrix / matrix[2, 2]).flatten()[:8].tolist(),
            Image.Resampling.BILINEAR,
            fillcolor=255,
        )


def sharpened(scan: Image.Image) -> Image.Image:
    return scan.filter(ImageFilter.UnsharpMask(radius=TYPE_HEIGHT / 8, percent=120, threshold=0))


def is_upside_down(scan: Image.Image) -> bool:
    """In most words, more letters reach above the small ones than below them."""
    ink = np.asarray(scan.reduce(2)) < INK
    words, _ = ndimage.label(ndimage.maximum_filter1d(ink, TYPE_HEIGHT // 3, axis=1))
    votes = 0
    for rows, columns in ndimage.find_objects(words):
        height, width = _sides((rows, columns))
        if TYPE_HEIGHT / 3 < height < min(TYPE_HEIGHT, width / 2):
            by_row = ink[rows, columns].sum(axis=1)
            core = np.flatnonzero(2 * by_row >= by_row.max())
            votes += np.sign(by_row[: core[0]].sum() - by_row[core[-1] + 1 :].sum())
    return bool(votes < 0)


def sample(scan: Image.Image) -> Image.Image:
    """The few lines with the most strokes."""
    strokes = np.abs(np.diff(np.asarray(scan) < INK, axis=1)).sum(axis=1)
    height = min(scan.height, _SAMPLE_LINES * 2 * TYPE_HEIGHT)
    top = int(np.convolve(strokes, np.ones(height), "valid").argmax())
    return scan.crop((0, top, scan.width, top + height))


def _sides(box: tuple[slice, ...]) -> list[int]:
    return [side.stop - side.start for side in box]


def _stripiness(heights: Points) -> float:
    """How sharply the ink gathers in lines."""
    profile = np.bincount((heights - heights.min()).astype(int)).astype(float)
    # Smoothed, or the rows of pixels themselves would pass for lines.
    stripes = ndimage.gaussian_filter1d(profile, 1.5) - ndimage.gaussian_filter1d(profile, 12)
    return float(stripes @ stripes)

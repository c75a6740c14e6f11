"""Takes the shadows and the table out of a photo of a sheet."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageOps
from scipy import ndimage

# The light is measured on a copy of this size, where the following is wider than any stroke.
_SIDE = 600
_STROKE = (9, 9)
_DARKEST_PAPER = 0.2
_FAINTEST_INK = 0.08
# Blank paper varies by less than this share from one spot to the next.
_SMOOTH = 0.07
_LEAST_BLANK_SHARE = 0.015


def evenly_lit(photo: Image.Image) -> Image.Image:
    """Black on white."""
    grey = photo.convert("L")
    if _is_light_on_dark(np.asarray(shrunk(grey, _SIDE))):
        grey = ImageOps.invert(grey)
    small = np.asarray(shrunk(grey, _SIDE))
    light = ndimage.grey_closing(small, size=_STROKE)
    is_sheet = np.asarray(_outline(small, light).resize(grey.size, Image.Resampling.NEAREST))
    paper = np.asarray(Image.fromarray(light).resize(grey.size, Image.Resampling.BILINEAR), "f4")
    darkness = paper - np.asarray(grey)
    some = np.s_[::3, ::3]
    lower, blank = np.percentile(darkness[some][is_sheet[some]], (16, 50)).tolist()
    noise = blank - lower
    ink = (darkness - blank - noise) * is_sheet / paper.clip(1 + _DARKEST_PAPER * light.max())
    printed = ink[some][(ink[some] > _FAINTEST_INK) & (darkness[some] > blank + 4 * noise)]
    black = float(np.percentile(printed, 90)) if printed.size else 1.0
    levels = 255 - ink * (255 / max(black, 2 * _FAINTEST_INK))
    return Image.fromarray(levels.clip(0, 255).astype(np.uint8))


def shrunk(image: Image.Image, side: int) -> Image.Image:
    scale = min(1, side / max(image.size))
    size = (round(scale * image.width) or 1, round(scale * image.height) or 1)
    return image.resize(size, Image.Resampling.BOX if scale < 0.5 else Image.Resampling.BICUBIC)


def _outline(small: NDArray[np.uint8], light: NDArray[np.uint8]) -> Image.Image:
    """All that lies between blank areas. A plain table is one too, but nothing is read into it."""
    soft = ndimage.uniform_filter(small.astype("f4"), 2)
    is_smooth = ndimage.morphological_gradient(soft, size=(5, 5)) < 3 + _SMOOTH * light
    areas, _ = ndimage.label(is_smooth)
    is_large = np.bincount(areas.ravel()) > _LEAST_BLANK_SHARE * small.size
    is_blank = is_smooth & is_large[areas]
    if not is_blank.any():
        return Image.new("1", small.shape[::-1], 1)
    # A cutting may have no margin, so what is as light as the paper counts too.
    is_light = ndimage.minimum_filter(light, _STROKE) > 0.92 * np.percentile(light[is_blank], 90)
    is_paper = is_blank | is_light
    rows = np.flatnonzero(is_paper.any(axis=1))
    ends = (is_paper.argmax(axis=1), small.shape[1] - 1 - is_paper[:, ::-1].argmax(axis=1))
    points = np.array([(end[row], row) for end in ends for row in rows])
    # The outermost point in each direction, which draws the convex hull.
    angles = np.radians(np.arange(0, 360, 2))
    corners = points[(points @ np.array([np.cos(angles), np.sin(angles)])).argmax(axis=0)]
    outline = Image.new("1", small.shape[::-1])
    ImageDraw.Draw(outline).polygon(corners.ravel().tolist(), fill=1)
    return outline


def _is_light_on_dark(small: NDArray[np.uint8]) -> bool:
    """As a screenshot in dark mode is: its light parts are thin, and no sheet."""
    without_strokes = ndimage.grey_opening(small, size=_STROKE)
    is_dark = np.percentile(without_strokes, 90) < 70
    return bool(is_dark and np.percentile(small - without_strokes, 99.5) > 50)

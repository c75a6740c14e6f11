"""Photographs a PDF's pages as a phone in a hurried hand would."""

import io
from random import Random

import numpy as np
import pypdfium2
from PIL import ExifTags, Image, ImageFilter
from scipy.special import expit

# By the degrees that the pixels are turned anticlockwise.
_EXIF_ORIENTATIONS = {0: 1, 90: 6, 180: 3, 270: 8}


def photos(pdf: bytes, random: Random, *, blur: float = 1.0) -> list[bytes]:
    """`blur` multiplies the usual one, which is 0.06 to 0.19 mm on the paper."""
    return [
        _photo(page.render(scale=3.5).to_pil(), random, blur) for page in pypdfium2.PdfDocument(pdf)
    ]


def _photo(page: Image.Image, random: Random, blur: float) -> bytes:
    height = random.choice((1600, 2048, 3000, 4000))
    noise = np.random.default_rng(random.getrandbits(32))
    scene = _on_a_table(page.convert("L"), random, noise).resize((height * 3 // 4, height))
    scene = scene.filter(ImageFilter.GaussianBlur(blur * random.uniform(0.5, 1.6) * height / 3000))
    levels = np.asarray(scene) * _light(scene.size, random)
    levels += noise.normal(0, random.uniform(2, 7), levels.shape)
    tinted = (levels[..., None] * np.array([1, 0.96, 0.88], "f4")).clip(0, 255).astype(np.uint8)
    turn, exif = random.choice(list(_EXIF_ORIENTATIONS)), Image.Exif()
    if random.random() < 0.5:
        exif[ExifTags.Base.Orientation] = _EXIF_ORIENTATIONS[turn]
    file = io.BytesIO()
    photo = Image.fromarray(tinted).rotate(turn, expand=True)
    photo.save(file, "JPEG", quality=random.randrange(55, 90), exif=exif)
    return file.getvalue()


def _on_a_table(page: Image.Image, random: Random, noise: np.random.Generator) -> Image.Image:
    size = (2700, 3600)
    grain = noise.normal(random.uniform(50, 190), 14, (400, 14)).clip(0, 255).astype(np.uint8)
    table = Image.fromarray(grain).resize(size, Image.Resampling.BICUBIC)
    angle, zoom = np.radians(random.uniform(-6, 6)), random.uniform(0.9, 1.02)
    cos, sin = zoom * np.cos(angle), zoom * np.sin(angle)
    lean = [random.uniform(-0.08, 0.08) / side for side in size]
    matrix = (
        np.array([[1, 0, page.width / 2], [0, 1, page.height / 2], [0, 0, 1]])
        @ np.array([[cos, -sin, 0], [sin, cos, 0], [*lean, 1]])
        @ np.array([[1, 0, -size[0] / 2], [0, 1, -size[1] / 2], [0, 0, 1]])
    )
    factors = (matrix / matrix[2, 2]).flatten()[:8].tolist()
    paper = page.point(lambda level: 35 + level * 0.8).convert("LA")
    sheet = paper.transform(size, Image.Transform.PERSPECTIVE, factors, Image.Resampling.BILINEAR)
    table.paste(sheet.getchannel("L"), mask=sheet.getchannel("A"))
    return table


def _light(size: tuple[int, int], random: Random) -> np.ndarray:
    """Falling off to one side, and with the edge of a shadow across the sheet."""
    x, y = (np.linspace(-1, 1, side, dtype="f4") for side in size)
    across = random.uniform(-1, 1) * x + random.uniform(-1, 1) * y[:, None]
    shadow = expit((across - random.uniform(-0.3, 0.4)) / random.uniform(0.01, 0.1))
    light: np.ndarray = (0.88 + random.uniform(-0.12, 0.12) * x) * (
        1 - random.uniform(0.15, 0.55) * shadow
    )
    return light

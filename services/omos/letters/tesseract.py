"""The Tesseract program."""

import io
import os
import shutil
import subprocess
from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain, groupby

from PIL import Image

from omos.deadlines import seconds_left
from omos.letters.words import Word

GERMAN, ENGLISH = "deu", "eng"

_MOST_SECONDS = 60
_WORD_LEVEL = "5"
# Left to find the columns itself, Tesseract drops blurred words as pictures, and says nothing.
_AS_ONE_BLOCK = "6"
_REMEDY = (
    "on Debian or Ubuntu run `apt-get install tesseract-ocr tesseract-ocr-deu`, "
    "elsewhere `conda install -c conda-forge tesseract`"
)


def missing() -> str | None:
    """What keeps photos from being read, and how to install it."""
    if not shutil.which("tesseract"):
        return f"Tesseract is not installed; {_REMEDY}."
    listed = subprocess.run(
        ["tesseract", "--list-langs"], capture_output=True, text=True, timeout=_MOST_SECONDS
    )
    for code, name in ((GERMAN, "German"), (ENGLISH, "English")):
        if code not in listed.stdout.split():
            return f"Tesseract has no {name} data ({code}); {_REMEDY}."
    return None


def recognise(image: Image.Image, language: str) -> list[list[Word]]:
    """The words, line by line."""
    file = io.BytesIO()
    image.save(file, "PPM")
    settings = ("-c", "tessedit_create_tsv=1", "-c", "tessedit_do_invert=0", "--dpi", "300")
    table = subprocess.run(
        ["tesseract", "-", "-", "-l", language, "--psm", _AS_ONE_BLOCK, *settings],
        input=file.getvalue(),
        capture_output=True,
        check=True,
        timeout=seconds_left(_MOST_SECONDS),
        # Its threads wait for each other by spinning, which takes the cores from the questions.
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},
    ).stdout.decode()
    rows = (row.split("\t") for row in table.splitlines())
    words = (row for row in rows if row[0] == _WORD_LEVEL and row[11].strip())
    return [list(map(_word, line)) for _, line in groupby(words, key=lambda row: row[2:5])]


def recognise_each(strips: Sequence[Image.Image], language: str) -> list[list[Word]]:
    """Each strip's words, placed from its left edge. One start of Tesseract reads all."""
    if not strips:
        return []
    gap = min(strip.height for strip in strips) // 2
    tops = list(accumulate((strip.height + gap for strip in strips), initial=gap))
    stack = Image.new("L", (max(strip.width for strip in strips) + 2 * gap, tops[-1]), "white")
    for strip, top in zip(strips, tops, strict=False):
        stack.paste(strip, (gap, top))
    found: list[list[Word]] = [[] for _ in strips]
    for word in chain.from_iterable(recognise(stack, language)):
        position = bisect(tops, (word.top + word.bottom + gap) / 2, 1, len(strips)) - 1
        found[position].append(replace(word, left=word.left - gap, right=word.right - gap))
    return found


def _word(row: list[str]) -> Word:
    left, top, width, height = map(int, row[6:10])
    return Word(
        text=row[11].strip(),
        left=left,
        right=left + width,
        top=top,
        bottom=top + height,
        confidence=float(row[10]) / 100,
    )

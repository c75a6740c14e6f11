"""The signs that editors type, or paste from Word, in front of list items."""

import re

_BULLET = re.compile(r"[•·▪●◦‣►✓✔] ?|[-–*] ")


def bullet_length(text: str) -> int:
    bullet = _BULLET.match(text)
    return bullet.end() if bullet else 0

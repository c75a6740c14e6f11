"""A message as it might be typed on a phone."""

import re
from random import Random

from anyascii import anyascii

_ARABIC_SCRIPT = re.compile(r"[\u0600-\u06ff]")


def as_typed(text: str, random: Random) -> str:
    if random.random() < 0.2:
        text = text.lower()
    if random.random() < 0.2:
        text = text.rstrip("?؟ ") or text
    elif random.random() < 0.1 and text[-1].isalpha():
        text += "?"
    if random.random() < 0.06 and not _ARABIC_SCRIPT.search(text):
        text = anyascii(text)
    if random.random() < 0.2 and len(text) > 5:
        at = random.randrange(1, len(text) - 1)
        slips = (text[at + 1], text[at + 1] + text[at], text[at] + text[at : at + 2])
        text = text[:at] + random.choice(slips) + text[at + 2 :]
    return text

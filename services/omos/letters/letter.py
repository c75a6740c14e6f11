"""A letter's pages as printed. Pydantic's TypeAdapter turns them into JSON and back."""

import re
from dataclasses import dataclass

from omos.domain import Legibility

# Stands right behind each word that may be misread, so that no copy of the text can lose it.
UNSURE = "[?]"

_ENGLISH = re.compile(r"\b(?:the|your?|and|of|to|is|please|we)\b", re.IGNORECASE)
_GERMAN = re.compile(r"\b(?:d[ei][emnrs]|sie|ihre?|und|ist|bitte|wir|für)\b", re.IGNORECASE)


def language_of(text: str) -> str:
    """Offices write German or English."""
    return "en" if len(_ENGLISH.findall(text)) > len(_GERMAN.findall(text)) else "de"


def plain(text: str) -> str:
    return text.replace(UNSURE, "")


@dataclass(frozen=True, slots=True, kw_only=True)
class PrintedParagraph:
    """Its text has a line end only where one was meant, as in an address."""

    text: str
    # In bold or large type.
    stands_out: bool = False
    # From the top of the page's text, 0, to its bottom, 1.
    top: float = 0.0
    # In a column beside the main one, or in the small print at the foot.
    is_aside: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class PageText:
    legibility: Legibility
    paragraphs: tuple[PrintedParagraph, ...] = ()
    # False for a PDF's own text.
    is_recognised: bool = False
    # By how many degrees the page's picture must be turned clockwise to stand upright.
    turn: int = 0

    @property
    def text(self) -> str:
        return "\n\n".join(paragraph.text for paragraph in self.paragraphs)

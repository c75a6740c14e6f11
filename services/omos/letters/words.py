"""A word on a page, whether a PDF holds it or Tesseract has recognised it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Word:
    """Its place is measured from the upper left corner, in any unit."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    is_bold: bool = False
    confidence: float = 1.0
    is_unsure: bool = False

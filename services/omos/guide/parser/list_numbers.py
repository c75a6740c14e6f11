"""The numbers that a browser puts before the items of an ordered list."""

import re
from collections.abc import Iterator, Sequence

from omos.guide.parser.styles import Element, style_of

_TYPES = {
    "decimal": "1",
    "lower-alpha": "a",
    "lower-latin": "a",
    "upper-alpha": "A",
    "upper-latin": "A",
    "lower-roman": "i",
    "upper-roman": "I",
    **dict.fromkeys(("none", "disc", "circle", "square"), ""),
}
_ROMAN = tuple(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ("M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"),
        strict=True,
    )
)


def item_numbers(ordered_list: Element, items: Sequence[Element]) -> Iterator[str]:
    """One label an item, such as "3." or "c."; empty where the list shows none."""
    step = -1 if "reversed" in ordered_list.attrib else 1
    number = _integer(ordered_list.get("start", ""), default=1 if step > 0 else len(items))
    for item in items:
        number = _integer(item.get("value", ""), default=number)
        kind = _type(item, default=_type(ordered_list, default="1"))
        yield f"{_spelled(number, kind)}." if kind else ""
        number += step


def _integer(text: str, *, default: int) -> int:
    digits = re.match(r"\s*-?[0-9]{1,9}", text)
    return int(digits[0]) if digits else default


def _type(element: Element, *, default: str) -> str:
    style = style_of(element)
    words = (style.get("list-style-type") or style.get("list-style", "")).split()
    return next((_TYPES[word] for word in words if word in _TYPES), element.get("type") or default)


def _spelled(number: int, kind: str) -> str:
    if kind not in {"a", "A", "i", "I"} or not 0 < number < 4000:
        return str(number)
    letters = ""
    if kind in "iI":
        for value, numeral in _ROMAN:
            count, number = divmod(number, value)
            letters += numeral * count
    while number:
        number, place = divmod(number - 1, 26)
        letters = chr(ord("A") + place) + letters
    return letters.lower() if kind.islower() else letters

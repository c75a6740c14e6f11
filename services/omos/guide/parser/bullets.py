"""The signs that editors type, or paste from Word, in front of list items."""

import re
from collections.abc import Sequence
from dataclasses import replace

from omos.guide.parser.blocks import Block, Row, TextRun
from omos.language.languages import base

_BULLET = re.compile(r"[•·∙▪■□▫●○◦‣⁃►▶▸◆❖➢➤☐✓✔] ?|[-–*] ")
# Word draws its bullets with letters of a symbol font, then pads them.
_PADDED = re.compile(r"\s*(?:[§oØüvq](?=(?:\t|\s?\xa0\s)\s*[^\d\s])|[§oØüvq](?=\s*\t|\s*\xa0\s\s))")
# Once font and padding are lost, only what follows tells them from a section sign or a word.
_BARE = re.compile(r"(?:§ (?![IVX]+\b)(?=[^\W\d]{2})|[oü] |Ø (?=\D))")
_SYMBOL_FONT = re.compile(r"[\"']?(?:symbol|wingdings|webdings)\b")
_PRIVATE_SIGN = re.compile("[\uf020-\uf0ff]")
_WINGDINGS = {"ü": "✓", "þ": "✓", "û": "✗", "ý": "✗", "à": "→", "è": "→"}
# These change what a number means: "£ 18" is shown as "≤ 18".
_SYMBOL = {"£": "≤", "³": "≥", "¹": "≠", "»": "≈", "´": "×", "±": "±"}


def bullet_length(text: str) -> int:
    bullet = _BULLET.match(text)
    return bullet.end() if bullet else 0


def drawn(text: str, font: str, *, opens_row: bool) -> str:
    """The text with the signs that a symbol font shows in place of its letters."""
    sign = text.strip()
    letter = chr(ord(sign) - 0xF000) if _PRIVATE_SIGN.fullmatch(sign) else sign
    if letter in _SYMBOL and font.lstrip("\"'").startswith("symbol"):
        return text.replace(sign, _SYMBOL[letter])
    if len(sign) == 1 and _SYMBOL_FONT.match(font) and not _PRIVATE_SIGN.match(sign):
        is_picture = "dings" in font or (opens_row and sign in "·§¨Þ®")
        return text.replace(sign, _sign(sign, opens_row=opens_row)) if is_picture else text
    if opens_row and sign == "o" and "courier" in font:
        return "• "
    return _PRIVATE_SIGN.sub(
        lambda private: _sign(
            chr(ord(private[0]) - 0xF000),
            opens_row=opens_row and private.start() == len(text) - len(text.lstrip()),
        ),
        text,
    )


def _sign(letter: str, *, opens_row: bool) -> str:
    sign = _WINGDINGS.get(letter, "•")
    return "• " if opens_row and sign == "→" else f" {sign} "


def has_padded_bullet(text: str) -> bool:
    """Whether a row, with its spaces as they were typed, begins with one of Word's bullets."""
    return bool(_PADDED.match(text))


def with_bullet(row: Row) -> Row:
    """The row with a plain bullet in place of its first letter."""
    return replace(row, runs=(TextRun("• "), *row.part(1).runs))


def with_plain_bullets(blocks: Sequence[Block], language: str) -> list[Block]:
    # In many other languages "o" is a word.
    knows_no_o = base(language) in {"de", "en"}

    def plain(row: Row) -> Row:
        is_bullet = _BARE.match(row.text) and (knows_no_o or row.text[0] != "o")
        return with_bullet(row) if is_bullet else row

    return [replace(block, rows=tuple(map(plain, block.rows))) for block in blocks]

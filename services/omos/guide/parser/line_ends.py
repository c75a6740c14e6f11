"""Tells the line ends of a text file that mean something from those of a full line."""

from collections.abc import Sequence

from omos.language.sentences import ends_sentence, is_left_open, opens_sentence

# Editors wrap text at 60 columns or more, so a shorter line was ended on purpose.
_WRAPPED_CHARACTERS = 50
_WIDEST_WRAP = 130


def is_long(line: str) -> bool:
    return len(line.strip()) >= _WRAPPED_CHARACTERS


def _is_closed(line: str) -> bool:
    return ends_sentence(line.strip()) or line.strip().endswith(":")


def wraps_of(lines: Sequence[str]) -> list[bool]:
    """For each line of a paragraph, whether it ends only because it was full."""
    # Wrapping ends a line with its sentence only by chance, and leaves no line very long.
    closed = sum(map(_is_closed, lines[:-1]))
    full = sum(is_long(line) and not _is_closed(line) for line in lines[:-1])
    is_by_sentence = closed > max(full, 2) or any(
        len(line) > _WIDEST_WRAP and "://" not in line for line in lines
    )
    return [
        is_long(line) and not (is_by_sentence or _is_closed(line) or _begins_anew(line, following))
        for line, following in zip(lines, [*lines[1:], ""], strict=False)
    ]


def _begins_anew(line: str, following: str) -> bool:
    # "Sie" and "Ihr" have their capital in mid-sentence too.
    is_address = following.startswith(("Sie", "Ihr", "Du", "Dein"))
    return opens_sentence(following) and not is_address and not is_left_open(line)

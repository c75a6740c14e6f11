"""Reads the text files that people hand to OMoS, however they were saved."""

import codecs
import json
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from omos.domain import InputError

MAX_FILE_BYTES = 64_000_000
MAX_JSON_DEPTH = 100

# UTF-32 comes first because its little-endian mark begins with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE_BYTES = 4096
_BINARY_SIGNATURES = (b"%PDF-", b"PK\x03\x04", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff")
_CONTROL_CHARACTER = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
_DECODED_LETTER = re.compile("[^\x00-\x7f\udc80-\udcff]")
# What Cyrillic, Arabic, Mac and DOS code pages look like when taken for Windows-1252.
_MISREAD = re.compile("[À-ÿ]{5}|[a-z][ŸŠ]|[a-z][„”][a-z]{2}|\ufffd")
_DECLARED_CHARSET = re.compile(rb"<meta[^<>]{0,200}charset=[\"']?([\w-]+)", re.IGNORECASE)
_JSON_ARRAY = re.compile(r"\s*\[\s*[{\]\"]")
_UNFINISHED_VALUE = re.compile(r'[^\s,:\[\]{}"]*\s*')


def read_text(path: Path, *, allow_empty: bool = False) -> str:
    """The file's text with `\\n` line ends and composed letters, or an InputError naming it."""
    return unicodedata.normalize("NFC", _read(path, allow_empty=allow_empty))


def read_json(path: Path) -> Any:
    """The file's one JSON value, with composed letters in every string."""
    return parse_json(_read(path), str(path))


def read_json_lines(path: Path) -> Iterator[tuple[int, Any]]:
    """The number (from 1) and JSON value of each line that is not blank."""
    whole = _read(path)
    if _JSON_ARRAY.match(whole):
        raise InputError(
            f"{path} is one JSON array; write one object a line, without brackets and commas."
        )
    # Not splitlines(): U+2028 may stand inside a JSON string.
    for number, line in enumerate(whole.split("\n"), start=1):
        # Files that were joined keep a byte-order mark at each seam.
        if text := line.lstrip("\ufeff").rstrip():
            yield number, parse_json(text, str(path), first_line=number)


def parse_json(text: str, source: str, *, first_line: int = 1) -> Any:
    """Parse within the nesting limit; an InputError names `source` and the place."""
    try:
        return _composed(json.loads(text), depth=1)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno + first_line - 1}, column {error.colno}"
        if error.msg.startswith("Unterminated") or (
            text[: error.pos].strip()
            and error.msg != "Extra data"
            and _UNFINISHED_VALUE.fullmatch(text, error.pos)
        ):
            problem = f"is cut off: its JSON is incomplete at {place}; use a complete copy"
        else:
            cause = error.msg.removesuffix(" at")
            problem = f"is not valid JSON at {place} ({cause}); correct it there"
    except RecursionError:
        problem = (
            f"is nested more than {MAX_JSON_DEPTH} levels deep; check that it is the right one"
        )
    except ValueError:
        problem = "holds a number with thousands of digits; check that it is the right one"
    raise InputError(f"{source} {problem}.")


def _composed(value: Any, depth: int) -> Any:
    # After parsing, because JSON may spell a combining mark as an escape.
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value)
    if not isinstance(value, list | dict):
        return value
    if depth > MAX_JSON_DEPTH:
        raise RecursionError
    if isinstance(value, list):
        return [_composed(item, depth + 1) for item in value]
    return {_composed(key, depth): _composed(item, depth + 1) for key, item in value.items()}


def _read(path: Path, *, allow_empty: bool = False) -> str:
    data = _read_bytes(path)
    text = "\0" if data.startswith(_BINARY_SIGNATURES) else _decode(data, path)
    # A stray control character comes from pasting; many of them mean that this is no text.
    if "\0" in text or len(_CONTROL_CHARACTER.findall(text, 0, _SAMPLE_BYTES)) > 16:
        raise InputError(f"{path} is a binary file, not text; unpack it or save it as UTF-8 text.")
    # DOS tools end a file with Ctrl-Z.
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    if not allow_empty and not text.strip():
        raise InputError(f"{path} is empty; check that it is the right file and was saved.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder; name a file instead.")
        if path.stat().st_size <= MAX_FILE_BYTES:
            # A pipe has no size, so the read is bounded too.
            with path.open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
            if len(data) <= MAX_FILE_BYTES:
                return data
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{path} does not exist; check the path.") from None
    except OSError as error:
        raise InputError(
            f"{path} cannot be read ({error.strerror}); check the path and its permissions."
        ) from None
    raise InputError(
        f"{path} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB; split it into parts."
    )


def _decode(data: bytes, path: Path) -> str:
    if encoding := _wide_encoding(data):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            raise InputError(
                f"{path} is binary, or {encoding[:6].upper()} text that is damaged or cut off; "
                "save it again as UTF-8 text."
            ) from None
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        if error.reason == "unexpected end of data" and not data[: error.start].isascii():
            raise InputError(
                f"{path} is cut off in the middle of a letter; use a complete copy."
            ) from None
    return _decode_legacy(data, path)


def _wide_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, told by the mark or else by where the zero bytes fall."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    sample = data[:_SAMPLE_BYTES]
    zeros = [sample[offset::4].count(0) for offset in range(4)]
    units = len(sample) // 4
    # Spaces and punctuation give zero bytes in any script; one stray NUL does not.
    if sum(zeros) * 25 <= len(sample):
        return None
    if units and zeros[3] == units and zeros[2] > units * 0.8:
        return "utf-32-le"
    if units and zeros[0] >= units and zeros[1] > units * 0.8:
        return "utf-32-be"
    return "utf-16-le" if zeros[1] + zeros[3] > zeros[0] + zeros[2] else "utf-16-be"


def _decode_legacy(data: bytes, path: Path) -> str:
    """Text that is not clean UTF-8: a declared charset, UTF-8 with pasted parts, or 1252."""
    if b"\0" in data:
        return "\0"
    if declared := _declared_text(data):
        return declared
    text = data.decode(errors="surrogateescape")
    if len(_DECODED_LETTER.findall(text)) > len(_UNDECODED_BYTE.findall(text)):
        return _UNDECODED_BYTE.sub(
            lambda byte: bytes([ord(byte[0]) & 0xFF]).decode("cp1252", "replace"), text
        )
    text = data.decode("cp1252", "replace")
    if _MISREAD.search(text):
        raise InputError(
            f"{path} is not text in UTF-8, UTF-16, UTF-32 or Windows-1252; save it as UTF-8."
        )
    return text


def _declared_text(data: bytes) -> str | None:
    """An HTML file in the code page that it names, unless that is one that editors misname."""
    declaration = _DECLARED_CHARSET.search(data, 0, _SAMPLE_BYTES)
    if not declaration:
        return None
    try:
        encoding = codecs.lookup(declaration[1].decode()).name
        misnamed = encoding.startswith("utf") or encoding == "iso8859-1"
        return None if misnamed else data.decode(encoding)
    except (LookupError, ValueError):
        return None

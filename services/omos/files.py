"""Reads the text files that people hand to OMoS, however they were saved."""

import json
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from omos.domain import InputError, PlacedError

MAX_FILE_BYTES = 64_000_000
MAX_JSON_DEPTH = 100

# With all that chardet knows, it takes Albanian in Windows-1252 for Lithuanian or Cyrillic.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1256", "cp1258", "cp850", "mac-roman"),
    *("iso8859-2", "iso8859-6", "iso8859-7", "iso8859-9", "iso8859-15", "koi8-r", "gb18030"),
)
# DOS tools end a file with Ctrl-Z.
_END_MARK = "\x1a"
_JSON_ARRAY = re.compile(r"\s*\[\s*[{\]\"]")
_UNFINISHED_VALUE = re.compile(r'[^\s,:\[\]{}"]*\s*')


def read_text(path: Path, *, allow_empty: bool = False) -> str:
    """The file's text with `\\n` line ends and composed letters, or an InputError naming it."""
    return unicodedata.normalize("NFC", _read(path, allow_empty=allow_empty))


def decode_text(data: bytes, name: str, *, allow_empty: bool = False) -> str:
    """As `read_text`, for a file that is in memory."""
    return unicodedata.normalize("NFC", _text_of(data, name, allow_empty=allow_empty))


def read_json(path: Path) -> Any:
    """The file's one JSON value, with composed letters in every string."""
    return parse_json(_read(path), str(path))


def read_own_json(path: Path) -> Any:
    """A file that OMoS wrote is Unicode, so no start waits for a guess at its encoding."""
    data = read_bytes(path)
    return parse_json(data.decode(json.detect_encoding(data), errors="replace"), str(path))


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
    return _text_of(read_bytes(path), path, allow_empty=allow_empty)


def _text_of(data: bytes, path: Path | str, *, allow_empty: bool) -> str:
    text = _decode(data, path).lstrip("\ufeff").removesuffix(_END_MARK)
    if not allow_empty and not text.strip():
        raise InputError(f"{path} is empty; check that it is the right file and was saved.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(path: Path) -> bytes:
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


def _decode(data: bytes, path: Path | str) -> str:
    import chardet

    guess = chardet.detect(
        data.removesuffix(_END_MARK.encode()),
        max_bytes=MAX_FILE_BYTES,
        include_encodings=_ENCODINGS,
        no_match_encoding=None,
    )
    try:
        text = data.decode(guess["encoding"]) if guess["encoding"] else None
    except UnicodeDecodeError:
        raise InputError(f"{path} is damaged or cut off in a letter; use a whole copy.") from None
    # chardet passed 192 of 200 real pages whose second half was zeros, as after a broken copy.
    if text is None or "\0" in text:
        raise InputError(f"{path} is a binary file, not text; unpack it or save it as UTF-8 text.")
    # chardet garbled 199 of 200 real UTF-8 pages with one pasted line; this refuses 173 of them.
    if line := _line_foreign_to_utf8(data, text):
        name = str(path).replace("%", "%%")
        raise PlacedError(
            f"{name} is UTF-8 with another encoding in line %s; retype it there.", line
        )
    return text


def _line_foreign_to_utf8(data: bytes, text: str) -> int | None:
    """One pasted byte makes UTF-8 pass for a code page, which would garble all its letters."""
    as_utf8 = data.decode(errors="replace")
    broken = as_utf8.count("\ufffd")
    intact = len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - broken
    is_mixed = len(text) == len(data) and intact > broken > 0
    return as_utf8.count("\n", 0, as_utf8.index("\ufffd")) + 1 if is_mixed else None

"""Brings HTML, Markdown and plain text files into one form: an HTML tree and what it states."""

import html
import re
from dataclasses import dataclass
from itertools import accumulate
from typing import cast

from markdown_it import MarkdownIt

from omos.domain import InputError
from omos.guide.blocks import Role, clean
from omos.guide.markup import (
    Element,
    check_size,
    parse_html,
    read_blocks,
)
from omos.guide.sentences import ends_sentence

MAX_MARKDOWN_DEPTH = 40

_HTML_SUFFIXES = frozenset({".html", ".htm", ".xhtml"})
DOCUMENT_SUFFIXES = _HTML_SUFFIXES | {".md", ".markdown", ".txt"}

_FRONT_MATTER = re.compile(r"\s*--- *\n(?=[\w-]+:)(.*?)\n(?:---|\.\.\.) *(?:\n|\Z)", re.DOTALL)
_FIELD = re.compile(r"^([\w-]+):(.*(?:\n *- .*)*)", re.MULTILINE)
_LIST_MARK = re.compile(r"[-*•–] |\d{1,2}[.)] (?=\D)")
_SITE_FRAME = (
    "//footer[not(ancestor::main or ancestor::article)] | //header[not(.//h1)][parent::body]"
    " | //*[@role='navigation' or @role='contentinfo']"
)
_MAX_HEADING_CHARACTERS = 70
# Editors wrap text at 60 columns or more, so a shorter line was ended on purpose.
_WRAPPED_CHARACTERS = 50
_WIDEST_WRAP = 130


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    root: Element
    title: str = ""
    language: str = ""
    html_language: str = ""
    url: str = ""
    updated: str = ""
    keywords: str = ""


def read_document(text: str, suffix: str) -> Document:
    check_size(text)
    if suffix.lower() in _HTML_SUFFIXES:
        return _read_html(text)
    # After "#" or "-", a no-break space would hide the heading or the list.
    text = text.replace("\xa0", " ")
    fields = {}
    if front_matter := _FRONT_MATTER.match(text):
        fields = {
            name.lower(): clean(re.sub(r"\n *- ", ", ", value)).strip("\"'[], ")
            for name, value in _FIELD.findall(front_matter[1])
        }
        text = text[front_matter.end() :]
    return Document(
        root=parse_html(_text_html(text) if suffix.lower() == ".txt" else _markdown_html(text)),
        title=fields.get("title", ""),
        language=fields.get("language") or fields.get("lang", ""),
        url=fields.get("url", ""),
        updated=fields.get("updated", ""),
        keywords=fields.get("keywords", ""),
    )


def _read_html(text: str) -> Document:
    root = parse_html(text)

    def first(path: str) -> str:
        return clean(str(root.xpath(f"string({path})")))

    for frame in cast(list[Element], root.xpath(_SITE_FRAME)):
        # It repeats on every page, so it is skipped just as navigation is.
        frame.tag = "nav"
    main = root.find(".//main")
    body = root if main is None else main
    h1 = body.find(".//h1")
    headings = [] if h1 is None else [b.text for b in read_blocks(h1) if b.role is Role.HEADING]
    url = first("//link[@rel='canonical']/@href")
    return Document(
        root=body,
        title=next(iter(headings), first("//head/title")),
        html_language=root.get("lang", "").strip(),
        url=url if re.fullmatch(r"https?://\S+", url) else "",
        keywords=first("//meta[@name='keywords']/@content"),
    )


def _markdown_html(text: str) -> str:
    too_deep = InputError(f"is nested more than {MAX_MARKDOWN_DEPTH} levels deep; simplify it")
    # Each open bracket multiplies the parser's work.
    if any(_bracket_depth(paragraph) > MAX_MARKDOWN_DEPTH for paragraph in text.split("\n\n")):
        raise too_deep
    # Beyond its own limit the parser drops text silently, so ours lies below that.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_MARKDOWN_DEPTH + 5})
    tokens = parser.enable(["table", "strikethrough"]).parse(text)
    for token in tokens:
        if token.level > MAX_MARKDOWN_DEPTH:
            raise too_deep
        wraps = iter(_wraps(token.content.split("\n")))
        for child in token.children or ():
            if child.type in {"softbreak", "hardbreak"} and not next(wraps, False):
                child.type = "hardbreak"
    return str(parser.renderer.render(tokens, parser.options, {}))


def _bracket_depth(text: str) -> int:
    steps = (1 if bracket == "[" else -1 for bracket in re.findall(r"[][]", text))
    return max(accumulate(steps, lambda depth, step: max(depth + step, 0), initial=0))


def _is_long(line: str) -> bool:
    return len(line.strip()) >= _WRAPPED_CHARACTERS


def _is_closed(line: str) -> bool:
    return ends_sentence(line.strip()) or line.strip().endswith(":")


def _wraps(lines: list[str]) -> list[bool]:
    """For each line of a paragraph, whether it ends only because it was full."""
    # Wrapping ends a line with its sentence only by chance, and leaves no line very long.
    closed = [_is_closed(line) for line in lines[:-1] if _is_long(line)]
    is_by_sentence = sum(closed) > max(len(closed) / 2, 1) or any(
        len(line) > _WIDEST_WRAP and "://" not in line for line in lines
    )
    return [_is_long(line) and not _is_closed(line) and not is_by_sentence for line in lines]


def _text_html(text: str) -> str:
    """Plain text is not Markdown: `<`, `*` and `_` in it mean themselves."""
    paragraphs = [lines.strip().split("\n") for lines in re.split(r"\n\s*\n", text.strip())]
    parts = []
    for number, paragraph in enumerate(paragraphs):
        lines = [line.strip() for line in paragraph if line.strip("=-_ \t")]
        if not lines:
            continue
        stands_alone = len(lines) == 1 and number < len(paragraphs) - 1
        underlined = len(paragraph) > 1 and not paragraph[1].strip("=-_ \t")
        opens_file = number == 0 and len(lines) > 1 and not _is_long(lines[0])
        if (stands_alone or underlined or opens_file) and _could_be_heading(lines[0]):
            parts.append(f"<h2>{html.escape(lines.pop(0))}</h2>")
        parts.append(_paragraph_html(lines))
    return "".join(parts)


def _could_be_heading(line: str) -> bool:
    is_statement = (ends_sentence(line) and not line.endswith("?")) or re.search(
        r":|,$|\d{3}|\D[.!] ", line
    )
    return len(line) <= _MAX_HEADING_CHARACTERS and not is_statement and not _LIST_MARK.match(line)


def _paragraph_html(lines: list[str]) -> str:
    parts, closing, wrapped = ["<p>"], "</p>", False
    for line, wraps in zip(lines, _wraps(lines), strict=True):
        mark = _LIST_MARK.match(line)
        if mark:
            # A number stays: it may be an ordinal, as in "1. Januar".
            numbered = line[0].isdigit()
            if not (numbered and wrapped):
                parts.append(f"{closing}<li>")
                closing = "</li>"
            line = line if numbered else line[mark.end() :]
        wrapped = wraps
        parts.append(html.escape(line) + (" " if wrapped else "<br>"))
    return "".join(parts) + closing

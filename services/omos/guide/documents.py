"""HTML, Markdown and text files as the pages of a guide."""

import html
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from babel import localedata
from lxml import etree
from markdown_it import MarkdownIt

from omos.domain import InputError, LineKind, Page
from omos.files import read_text
from omos.guide.content import read_content
from omos.guide.export import content_version
from omos.guide.markup import Element, check_size, clean, parse_html
from omos.languages import GERMAN, base, slug

_HTML_SUFFIXES = frozenset({".html", ".htm", ".xhtml"})
_MARKDOWN_SUFFIXES = frozenset({".md", ".markdown"})
DOCUMENT_SUFFIXES = _HTML_SUFFIXES | _MARKDOWN_SUFFIXES | {".txt"}

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=[\w-]+:)(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S)
_FIELD = re.compile(r"^([\w-]+):(.*)$", re.MULTILINE)
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:[-_][a-z]{2,4})?", re.IGNORECASE)
# Three letters are more often a topic ("job", "bus") than one of CLDR's rare languages.
_THREE_LETTER_LANGUAGES = frozenset({"ckb", "kmr", "pes", "prs", "rom"})
_BULLET = re.compile(r"\s*(?:[-*•–]|\d{1,2}\))\s+")
_TITLE_CHARACTERS = 100
# Editors wrap lines at about 72 columns, so a shorter line was ended on purpose.
_WRAPPED_CHARACTERS = 50
_SITE_FRAME = (
    "//body/header[not(.//h1)] | //footer | //*[@role='navigation' or @role='contentinfo']"
)


@dataclass(frozen=True, slots=True)
class _Document:
    html: str
    # What the file says about itself: title, language, url, updated, keywords.
    facts: Mapping[str, str]


def read_documents(folder: Path, files: Iterable[Path]) -> list[Page]:
    """One page a file. Files whose places differ only in the language are translations."""
    region = _region_name(folder)
    pages: dict[str, Page] = {}
    for file in files:
        page = _read_page(file, file.relative_to(folder), region)
        if page.path in pages:
            # wohnen.md and wohnen.html are two pages.
            page = replace(page, path=f"{page.path[:-1]}-{len(pages)}/")
        pages[page.path] = page
    versions: dict[str, dict[str, str]] = {}
    for page in pages.values():
        versions.setdefault(_place(page), {})[page.language] = page.path
    return [
        replace(
            page,
            translations={
                language: path
                for language, path in versions[_place(page)].items()
                if language != page.language
            },
        )
        for page in pages.values()
    ]


def _place(page: Page) -> str:
    return page.path.split("/", 3)[3]


def _region_name(folder: Path) -> str:
    folder = folder.resolve()
    named = folder.parent if _is_language(folder.name) else folder
    return _path_segment(named.name)


def _path_segment(name: str) -> str:
    return re.sub(r"[\s/\\?#%_-]+", "-", clean(name).lower()).strip("-") or "guide"


def _is_language(name: str) -> bool:
    if not _LANGUAGE_CODE.fullmatch(name):
        return False
    code = slug(name).partition("-")[0]
    return code in _THREE_LETTER_LANGUAGES or (len(code) == 2 and localedata.exists(code))


def _read_page(file: Path, relative: Path, region: str) -> Page:
    text = read_text(file, allow_empty=True)
    named_language, names = _language_and_names(file, relative)
    try:
        document = _read_document(text, file.suffix.lower())
        language = _language(document, named_language)
        content = read_content(document.html, language)
        url, updated = _link(document.facts.get("url")), _date(document.facts.get("updated"))
    except InputError as error:
        raise InputError(f"{file} {error}.") from None
    headings = [line.text for line in content.lines[:1] if line.kind is LineKind.HEADING]
    title = document.facts.get("title") or next(iter(headings), _readable(names[-1]))
    keywords = f"{document.facts.get('keywords', '')} {content.keywords}".strip()
    # The title is shown above every quote, so it is no line of its own.
    lines = content.lines[1:] if headings == [title] else content.lines
    content = replace(content, lines=lines, keywords=keywords)
    parent_titles = tuple(map(_readable, names[:-1]))
    return Page(
        path=f"/{region}/{language}/{'/'.join(map(_path_segment, names))}/",
        region=region,
        language=language,
        title=title,
        url=url,
        lines=content.lines,
        updated=updated,
        keywords=content.keywords,
        parent_titles=parent_titles,
        version=content_version((*parent_titles, title), content),
    )


def _readable(name: str) -> str:
    return clean(re.sub(r"[-_]", " ", name))


def _language_and_names(file: Path, relative: Path) -> tuple[str | None, list[str]]:
    """The language in `en/rent.md` or `rent.en.md`, and the place without it."""
    folders = list(relative.parts[:-1])
    stem, _, ending = relative.stem.rpartition(".")
    if stem and _is_language(ending):
        return ending, [*folders, stem]
    for name in folders:
        if _is_language(name):
            folders.remove(name)
            return name, [*folders, relative.stem]
    given_folder = file.absolute().parents[len(folders)].name
    return given_folder if _is_language(given_folder) else None, [*folders, relative.stem]


def _language(document: _Document, named_language: str | None) -> str:
    stated = document.facts.get("language")
    if stated and not _LANGUAGE_CODE.match(stated.partition("-")[0][:4].ljust(2)):
        raise InputError(f'names the language "{stated}"; use a code such as de or en')
    return slug(stated or named_language or GERMAN)


def _link(url: str | None) -> str:
    return url or ""


def _date(text: str | None) -> date | None:
    return date.fromisoformat(text[:10]) if text else None


def _read_document(text: str, suffix: str) -> _Document:
    check_size(text)
    if suffix in _HTML_SUFFIXES:
        return _Document(text, {})
    facts = {}
    if front_matter := _FRONT_MATTER.match(text):
        facts = {
            name.lower(): clean(value).strip("\"'[]")
            for name, value in _FIELD.findall(front_matter[1])
        }
        text = text[front_matter.end() :]
    return _Document(MarkdownIt("commonmark", {"breaks": True}).enable("table").render(text), facts)

"""HTML, Markdown and text files as the pages of a guide."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from itertools import takewhile
from pathlib import Path

from omos.domain import InputError, LineKind, Page
from omos.files import read_text
from omos.guide.parser.blocks import clean
from omos.guide.parser.content import Content, content_of
from omos.guide.parser.markup import read_blocks
from omos.guide.sources.formats import SourceDocument, read_document
from omos.language.languages import GERMAN, base, is_offered, slug
from omos.language.page_detection import page_language

_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:[-_][a-z]{2,4}){0,2}", re.IGNORECASE)
_LANGUAGE_NAME = re.compile(r"[a-z]{2,3}(?:[-_](?:[a-z]{2}|cyrl|latn|hans))?", re.IGNORECASE)
_WEB_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)
_GERMAN_DATE = re.compile(r"(\d{1,2})\.(\d{1,2})\.(\d{4})")


def read_documents(folder: Path, files: Iterable[Path]) -> list[Page]:
    """One page a file, in a region named after the folder."""
    named = folder.resolve()
    folder_language = named.name if _is_language(named.name) else None
    region = _path_segment((named.parent if folder_language else named).name)
    pages: dict[str, Page] = {}
    for file in files:
        text = read_text(file, allow_empty=True)
        language, names = _language_and_names(file.relative_to(folder))
        try:
            document = read_document(text, file.suffix)
            page = _to_page(document, region, language or folder_language, names)
        except InputError as error:
            raise InputError(f"{file} {error}.") from None
        path, copies = page.path, 1
        # rent.md and rent.html are two pages.
        while path in pages:
            copies += 1
            path = f"{page.path[:-1]}-{copies}/"
        pages[path] = replace(page, path=path)
    return list(pages.values())


def link_translations(pages: Sequence[Page]) -> list[Page]:
    """Documents whose paths differ only in the language are versions of one page."""
    versions: dict[tuple[str, str], dict[str, str]] = {}
    for page in pages:
        versions.setdefault(_place(page), {})[page.language] = page.path
    linked = []
    for page in pages:
        others = {code: path for code, path in versions[_place(page)].items() if path != page.path}
        linked.append(replace(page, translations=others))
    return linked


def _place(page: Page) -> tuple[str, str]:
    return page.region, page.path.split("/", 3)[3]


def _path_segment(name: str) -> str:
    return re.sub(r"[\s/\\?#%_-]+", "-", clean(name).lower()).strip("-") or "guide"


def _is_language(name: str) -> bool:
    # All of ISO 639 would turn folders such as "eu" and "job" into languages.
    return bool(_LANGUAGE_NAME.fullmatch(name)) and is_offered(name)


def _language_and_names(relative: Path) -> tuple[str | None, list[str]]:
    """The language in `en/rent.md` or `rent.en.md`, and the file's place without it."""
    folders = list(relative.parts[:-1])
    stem, _, ending = relative.stem.rpartition(".")
    if stem and _is_language(ending):
        return ending, [*folders, stem]
    language = next(filter(_is_language, folders), None)
    if language:
        folders.remove(language)
    return language, [*folders, relative.stem]


def _to_page(
    document: SourceDocument, region: str, named: str | None, names: Sequence[str]
) -> Page:
    language = _language(document, named)
    content = content_of(document.root, language, _checked_url(document.url))
    lines = content.lines
    heading = lines[0].text if lines and lines[0].kind is LineKind.HEADING else ""
    title = document.title or heading or _readable(names[-1])
    # The title is shown with every quote, so it is no line of its own.
    repeats = len(list(takewhile(lambda line: line.text == title, lines))) * (heading == title)
    content = Content(
        content.without_first(repeats).lines,
        ", ".join(filter(None, (document.keywords, content.keywords))),
    )
    parent_titles = tuple(map(_readable, names[:-1]))
    return Page(
        path=f"/{region}/{language}/{'/'.join(map(_path_segment, names))}/",
        region=region,
        language=language,
        title=title,
        url=document.url,
        lines=content.lines,
        updated=_checked_date(document.updated),
        keywords=content.keywords,
        parent_titles=parent_titles,
        version=content.version((*parent_titles, title)),
    )


def _readable(name: str) -> str:
    return clean(re.sub(r"[-_]", " ", name))


def _language(document: SourceDocument, named: str | None) -> str:
    if document.language and not _LANGUAGE_CODE.fullmatch(document.language):
        raise InputError('has a "language" that is no language code; use one such as de or en')
    if stated := document.language or named:
        return slug(stated)
    # Templates say lang="en" whatever the text is, so the text has the last word.
    declared = document.html_language if _LANGUAGE_CODE.fullmatch(document.html_language) else ""
    detected = page_language(" ".join(block.text for block in read_blocks(document.root)))
    if declared and detected in {None, base(declared)}:
        return slug(declared)
    return slug(detected or GERMAN)


def _checked_url(url: str) -> str:
    if url and not _WEB_ADDRESS.fullmatch(url):
        raise InputError('has a "url" that is no web address; begin it with https://')
    return url


def _checked_date(text: str) -> date | None:
    try:
        if german := _GERMAN_DATE.fullmatch(text):
            return date(*map(int, reversed(german.groups())))
        return date.fromisoformat(text[:10]) if text else None
    except ValueError:
        raise InputError('has an "updated" that is no date; write it like 2026-01-31') from None

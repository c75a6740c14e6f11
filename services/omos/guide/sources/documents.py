"""Documents and lists of questions as the pages of a guide.

A page's language is the first that exists of: its `language` field, `name.en.md`, a folder `en`,
the language of its text, `<html lang>`, German. A folder that is named after a language takes its
region from the one above.
"""

import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from hashlib import sha256
from itertools import takewhile
from pathlib import Path
from unicodedata import normalize

from omos.domain import InputError, LineKind, Page, PlacedError
from omos.files import decode_text, read_bytes
from omos.guide.parser.blocks import clean
from omos.guide.parser.content import Content, content_of
from omos.guide.parser.html_tree import check_size, parse_html
from omos.guide.parser.markup import read_blocks
from omos.guide.parser.typed_answers import answer_lines
from omos.guide.sources.formats import LIST_SUFFIXES, TEXT_SUFFIXES, SourceDocument, read_document
from omos.guide.sources.office.conversion import convert
from omos.guide.sources.question_lists import (
    QuestionList,
    csv_rows,
    read_question_list,
)
from omos.language.languages import GERMAN, base, is_offered, slug
from omos.language.page_detection import page_language

_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:[-_][a-z]{2,4}){0,2}", re.IGNORECASE)
_LANGUAGE_NAME = re.compile(r"[a-z]{2,3}(?:[-_](?:[a-z]{2}|cyrl|latn|hans))?", re.IGNORECASE)
_WEB_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)
_GERMAN_DATE = re.compile(r"(\d{1,2})\.(\d{1,2})\.(\d{4})")
# Of a longer one, lines are picked as from any page.
_LONGEST_WHOLE_ANSWER = 2_000

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class DocumentPages:
    """A file's one page, or a list's page for each question, and what was left out."""

    pages: tuple[Page, ...]
    picture_pages: tuple[int, ...] = ()
    skipped_rows: tuple[str, ...] = ()
    skipped_sheets: tuple[str, ...] = ()
    # Of a PDF: those whose right-to-left lines are missing.
    leftward_pages: tuple[int, ...] = ()


def read_documents(folder: Path, files: Iterable[Path], *, skips: bool = False) -> list[Page]:
    """The files' pages, in a region named after the folder.

    With `skips`, a scan or a spreadsheet about something else does not keep the rest from use.
    """
    named = folder.resolve()
    folder_language = named.name if _is_language(named.name) else None
    region = _path_segment((named.parent if folder_language else named).name)
    pages: dict[str, Page] = {}
    for file in files:
        language, names = _language_and_names(file.relative_to(folder))
        try:
            data = read_bytes(file)
            reading = read_file(
                data, str(file), file.suffix, region, language or folder_language, names
            )
        except InputError as error:
            if not skips or file.suffix.lower() in TEXT_SUFFIXES:
                raise
            _log.warning("Skipped a file: %s", error)
            continue
        _report_omissions(file, reading)
        for page in reading.pages:
            path, copies = page.path, 1
            # rent.md and rent.html are two pages.
            while path in pages:
                copies += 1
                path = f"{page.path[:-1]}-{copies}/"
            pages[path] = replace(page, path=path)
    return list(pages.values())


def read_file(
    data: bytes, label: str, suffix: str, region: str, language: str | None, names: Sequence[str]
) -> DocumentPages:
    """A fault's sentence begins with `label`. `names` are the file's folders and its own name."""
    suffix = suffix.lower()
    is_binary = suffix in {".pdf", ".docx", ".xlsx"}
    text = "" if is_binary else decode_text(data, label, allow_empty=suffix in TEXT_SUFFIXES)
    try:
        if is_binary and not data:
            raise InputError("is empty; check that it is the right file and was saved")
        if suffix in LIST_SUFFIXES:
            check_size(text)
            sheets = convert(".excel", data) if is_binary else {"": csv_rows(text)}
            return _read_list(read_question_list(sheets), region, language, names)
        if suffix == ".pdf":
            found = convert(".pdf", data)
            page = _to_page(_converted(found["html"]), region, language, names)
            return DocumentPages(
                (page,), tuple(found["pictures"]), leftward_pages=tuple(found["leftward"])
            )
        document = _converted(convert(".word", data)) if is_binary else read_document(text, suffix)
        return DocumentPages((_to_page(document, region, language, names),))
    except PlacedError as error:
        raise PlacedError(f"{label.replace('%', '%%')} {error.sentence}.", error.place) from None
    except InputError as error:
        raise InputError(f"{label} {error}.") from None


def _converted(html: str) -> SourceDocument:
    return SourceDocument(root=parse_html(normalize("NFC", html)))


def _read_list(
    listed: QuestionList, region: str, named: str | None, names: Sequence[str]
) -> DocumentPages:
    whole = " ".join(f"{question} {answer}" for question, answer in listed.answers.items())
    check_size(whole)
    language = slug(named or page_language(whole) or GERMAN)
    pages = []
    for typed, answer in listed.answers.items():
        question = clean(normalize("NFC", typed))
        lines = answer_lines(normalize("NFC", answer), language)
        # By its question, an entry stays the same page when rows are added or sorted.
        place = "/".join((*map(_path_segment, names), sha256(question.encode()).hexdigest()[:12]))
        page = Page(
            path=f"/{region}/{language}/{place}/",
            region=region,
            language=language,
            title=question,
            url="",
            lines=lines,
            keywords=question,
            version=Content(lines, question).version(()),
            is_reviewed=len(answer) <= _LONGEST_WHOLE_ANSWER,
        )
        pages.append(page)
    return DocumentPages(tuple(pages), (), listed.skipped_rows, listed.skipped_sheets)


def _report_omissions(file: Path, reading: DocumentPages) -> None:
    for what, places in (
        ("pages that are only pictures", reading.picture_pages),
        ("right-to-left lines, by page", reading.leftward_pages),
        ("rows with no answer", reading.skipped_rows),
        ("sheets with no questions and answers", reading.skipped_sheets),
    ):
        if places:
            _log.warning("Left out of %s: %s (%s).", file, what, ", ".join(map(str, places)))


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

"""Finds the search words that editors put on a page: good for retrieval, wrong as an answer."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from babel import Locale

from omos.guide.parser.blocks import Block, BlockRole, Row
from omos.language.languages import base
from omos.language.sentences import ends_sentence

# No "Suchbegriff" or "search term": in the singular they tell readers what to look up elsewhere.
_LABELS = (
    r"schlag-?w[oö]rt(?:er?)?|stichw[oö]rter?|schlüsselw[oö]rter?|suchbegriffe|suchw[oö]rter?(?<!t)"
    r"|key[ -]?words?|search (?:terms|words)|tags|buzzwords|catchwords"
    r"|mots[ -]cl[ée]f?s|parole chiave|palabras clave|cuvinte[ -]cheie|słowa kluczowe"
    r"|ključne rij?eči|kulcsszavak|anahtar kelimeler|ключові слова|ключевые слова|ключови думи"
    r"|λέξεις[ -]κλειδιά|(?:ال)?كلمات (?:ال)?(?:مفتاحية|رئيسية|دالة)|کلمات کلیدی"
)
_LABEL = re.compile(rf"^\W{{0,3}}(?:{_LABELS}) ?(?:[:：] ?|$)|(?<=[.!?] )(?:{_LABELS}) ?: ?", re.I)
_SEPARATOR = re.compile("[,;،፣，、]")
# Addresses, times and phone numbers are comma lists too.
_FACT = re.compile(r"(?<![^\W\d])\d|@|www\.|https?:|[.!?] ")
_SENTENCE_WORD = re.compile(
    r"\b(?:Sie|[Dd]u|[Ww]ir|ist|sind|gibt|[Zz]uständig|[Yy]ou|[Ww]e|is|are|[Rr]esponsible)\b"
)
_LAST_OF_ENUMERATION = re.compile(r"\b(?:und|oder|sowie|and|or)\b")
_MAX_WORDS_PER_KEYWORD = 5
_MIN_ROWS_OF_PAGE = 6


def separate_keywords(blocks: Sequence[Block], language: str) -> tuple[list[Block], str]:
    """The visible blocks without their keyword lines, and the keywords without their labels."""
    kept: list[Block] = []
    keywords: list[str] = []
    announced = in_list = False
    for block in blocks:
        in_list = block.role is BlockRole.ITEM and (announced or in_list)
        if in_list or (
            announced and block.role is not BlockRole.HEADING and _is_fragment(block.text)
        ):
            keywords.append(block.text)
            announced = False
            continue
        # A glossary's column can be called "Stichwort".
        is_table = block.role is BlockRole.TABLE_ROW
        rows, labelled = (block.rows, None) if is_table else _cut_at_label(block.rows)
        announced = labelled == ""
        if labelled or (block.hidden and _SEPARATOR.search(block.text)):
            keywords.append(labelled or block.text)
        if rows and not block.hidden:
            kept.append(replace(block, rows=rows))
    if not keywords and _ends_in_keywords(parted := _with_last_row_apart(kept), language):
        kept, keywords = parted[:-1], [parted[-1].text]
    return kept, ", ".join(keywords)


def _with_last_row_apart(blocks: list[Block]) -> list[Block]:
    """A whole page can be one paragraph, with a sentence a row."""
    if not blocks or len(blocks[-1].rows) < _MIN_ROWS_OF_PAGE:
        return blocks
    *others, last = blocks
    return [*others, replace(last, rows=last.rows[:-1]), replace(last, rows=last.rows[-1:])]


def _is_fragment(text: str) -> bool:
    return not ends_sentence(text) or len(_SEPARATOR.findall(text)) > 1


def _cut_at_label(rows: tuple[Row, ...]) -> tuple[tuple[Row, ...], str | None]:
    """The rows before a keyword label, and the text after it (None without a label)."""
    for index, row in enumerate(rows):
        if label := _LABEL.search(row.text):
            head = row.part(0, label.start())
            rest = [row.text[label.end() :], *(later.text for later in rows[index + 1 :])]
            before = (*rows[:index], head) if head.text else rows[:index]
            return before, " ".join(rest).strip()
    return rows, None


def _ends_in_keywords(blocks: Sequence[Block], language: str) -> bool:
    """Whether the page closes with a bare list of topics that nothing above introduces."""
    if len(blocks) < 2:
        return False
    previous, last = blocks[-2:]
    introduced = (
        previous.role is BlockRole.HEADING or previous.rows[-1].bold or previous.text[-1] in ":?"
    )
    if introduced or last.role is not BlockRole.PARAGRAPH or len(last.rows) > 1:
        return False
    row = last.rows[0]
    text = row.text
    if row.italic and base(language) not in {"de", "en"}:
        # A label in a language whose word for it we do not know.
        text = text.partition(":")[2] or text
    if row.icon or row.hrefs or ":" in text or ends_sentence(text) or _FACT.search(text):
        return False
    return _is_topic_list(text, at_least=2 if row.italic else 3)


def _is_topic_list(text: str, *, at_least: int) -> bool:
    topics = [topic.strip() for topic in _SEPARATOR.split(text) if topic.strip()]
    return (
        len(topics) >= at_least
        and len(text.split()) <= len(topics) * 3
        and all(len(topic.split()) <= _MAX_WORDS_PER_KEYWORD for topic in topics)
        and not _SENTENCE_WORD.search(text)
        and not _LAST_OF_ENUMERATION.search(topics[-1])
        and not lists_languages_or_days(text)
    )


def lists_languages_or_days(text: str) -> bool:
    """Such a list says what an office speaks or when it opens."""
    names = [name.strip().lower() for name in _SEPARATOR.split(text) if name.strip()]
    return len(names) > 1 and sum(name in _languages_and_days() for name in names) * 2 >= len(names)


@cache
def _languages_and_days() -> frozenset[str]:
    return frozenset(
        name.lower()
        for locale in (Locale("de"), Locale("en"))
        for name in (*locale.languages.values(), *locale.days["format"]["wide"].values())
    )

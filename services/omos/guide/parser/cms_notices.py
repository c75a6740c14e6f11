"""Removes the CMS's notice that a page, or its mirrored part, is missing in this language."""

import re
from collections.abc import Sequence
from itertools import takewhile

from babel import Locale, UnknownLocaleError

from omos.guide.parser.blocks import Block, BlockRole
from omos.language.languages import base, slug

_KNOWN_WORDING = re.compile(
    r"Seite existiert nicht in der (?:aus)?gewählten Sprache"
    r"|page does not exist in the selected language"
)
_PAGE_LINK = re.compile(r"(?:https?://[^/]+)?/[^/]+/([a-z]{2,3}(?:-[a-z]{2,4})?)/.")


def without_notices(blocks: Sequence[Block], language: str) -> list[Block]:
    """A notice is known by its shape: a paragraph, then links named for the other languages."""
    dropped: set[int] = set()
    for index, block in enumerate(blocks):
        if block.role is not BlockRole.PARAGRAPH:
            continue
        following = (blocks[later] for later in range(index + 1, len(blocks)))
        links = list(takewhile(lambda item: _linked_language(item, language), following))
        if _KNOWN_WORDING.search(block.text) or any(
            _is_own_name(link.text, _linked_language(link, language)) for link in links
        ):
            dropped.update(range(index, index + 1 + len(links)))
    return [block for index, block in enumerate(blocks) if index not in dropped]


def _linked_language(item: Block, page_language: str) -> str:
    """The other language that this list item links to, if it is such a link."""
    if (
        item.role is not BlockRole.ITEM
        or len(item.text.split()) > 3
        or len(item.rows[0].hrefs) != 1
    ):
        return ""
    link = _PAGE_LINK.match(item.rows[0].hrefs[0])
    return link[1] if link and slug(link[1]) != page_language else ""


def _is_own_name(text: str, language: str) -> bool:
    try:
        name = Locale.parse(base(language)).get_language_name()
    except UnknownLocaleError:
        # For a language that CLDR does not know, the link's shape has to do.
        return True
    return bool(name) and text.casefold().startswith(str(name).casefold()[:5])

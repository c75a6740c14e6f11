"""Parses HTML into a tree, within limits."""

import re

from lxml import etree

from omos.domain import InputError
from omos.guide.parser.blocks import INVISIBLE
from omos.guide.parser.styles import Element, apply_style_sheets

MAX_PAGE_CHARACTERS = 2_000_000
MAX_HTML_DEPTH = 200

# The parser would drop whatever follows these, and its input is already decoded.
_DOCUMENT_EDGES = re.compile(r"</(?:body|html)\s*>|<\?xml[^<>]*>", re.IGNORECASE)
# Page builders make tables and lists of `div` and `span`, and say so by a role.
_TAGS_BY_ROLE = {
    "table": "table",
    "grid": "table",
    "rowgroup": "tbody",
    "row": "tr",
    "columnheader": "th",
    "rowheader": "th",
    "cell": "td",
    "gridcell": "td",
    "list": "ul",
    "listitem": "li",
}


def check_size(text: str) -> None:
    """Refuse an oversized page. Here and below, the caller puts the page's name in front."""
    if len(text) > MAX_PAGE_CHARACTERS:
        raise InputError(f"has more than {MAX_PAGE_CHARACTERS:,} characters; split it into pages")


def parse_html(html: str) -> Element:
    """The tree of a document or fragment, however sloppy."""
    check_size(html)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    data = _DOCUMENT_EDGES.sub("", INVISIBLE.sub("", html)).encode()
    root: Element | None = etree.fromstring(data, parser) if data.strip() else None
    if root is None:
        return etree.Element("html")
    # libxml2 stops reading at a depth of 256 without raising, so our limit lies below that.
    level = [root]
    for _ in range(MAX_HTML_DEPTH):
        level = [child for element in level for child in element]
    if level:
        raise InputError(f"is nested more than {MAX_HTML_DEPTH} levels deep; simplify its HTML")
    apply_style_sheets(root)
    for element in list(root.iter("div", "span")):
        element.tag = _TAGS_BY_ROLE.get(element.get("role", ""), element.tag)
    return root

"""What a page's own CSS says about an element: whether it is shown, and how its text is set."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any, cast

import cssselect
import tinycss2
from lxml import etree

Element = etree._Element

_READ_PROPERTIES = re.compile(
    r"display|visibility|opacity|font-(?:size|weight|family)|text-decoration(?:-line)?"
    r"|vertical-align|list-style(?:-type)?|mso-(?:list|hide)|left|text-indent"
    r"|position|top|bottom|mso-text-raise|float|(?:margin|padding)-(?:left|right)"
)
_HIDING = re.compile(
    r"display:none|visibility:(?:hidden|collapse)|mso-hide:all"
    r"|(?:font-size|opacity):0(?:\.0+)?[a-z%]*|(?:left|text-indent):-\d{4,}[a-z]+"
)
_LENGTH = re.compile(r"([+-]?\d*\.?\d+)[a-z%]*")
_MARK_CLASS = re.compile(r"\b(?:sup|super|superscript)\b|footnote|fu(?:ss|ß)note", re.IGNORECASE)
_SIDES = ("margin-left", "margin-right", "padding-left", "padding-right")
_NAME = re.compile(r"[.#][\w-]+")
# Each selector costs one search of the page.
_MOST_SELECTORS = 1_000


def style_of(element: Element) -> Mapping[str, str]:
    """Properties and values, in lower case."""
    return _inline(element.get("style", ""))


def is_hidden(element: Element) -> bool:
    """What a visitor can unfold, such as a tab or an accordion's panel, is not hidden."""
    if element.get("hidden") == "until-found" or element.get("role") == "tabpanel":
        return False
    return (
        "hidden" in element.attrib
        or (element.tag == "dialog" and "open" not in element.attrib)
        or any(_hides(*declaration) for declaration in style_of(element).items())
    )


def is_struck_out(element: Element) -> bool:
    style = style_of(element)
    lines = style.get("text-decoration-line") or style.get("text-decoration", "")
    return element.tag in {"s", "del", "strike"} or "line-through" in lines


def is_lifted(element: Element) -> bool:
    """Whether a length moves it above the line, as Word's "raised by" does."""
    style = style_of(element)
    lifts = [_amount(style.get(name, "")) for name in ("vertical-align", "mso-text-raise")]
    if style.get("position") == "relative":
        lifts += [_amount(style.get("bottom", "")), -_amount(style.get("top", ""))]
    return max(lifts) > 0


def looks_like_a_mark(element: Element) -> bool:
    """Too weak a sign on its own, but enough to keep its digits out of the number before."""
    return (
        element.tag == "small"
        or style_of(element).get("vertical-align") in {"top", "text-top"}
        or bool(_MARK_CLASS.search(element.get("class", "")))
    )


def stands_apart(element: Element) -> bool:
    """Whether the layout leaves room between it and the text beside it."""
    style, parent = style_of(element), element.getparent()
    around = "" if parent is None else style_of(parent).get("display", "")
    is_initial = len(element.text or "") == 1 and (element.text or "").isalpha()
    is_set_off = style.get("float") in {"left", "right"} or any(
        _amount(style.get(side, "")) > 0 for side in _SIDES
    )
    return (
        style.get("display") in {"inline-block", "table-cell"}
        or around.endswith(("flex", "grid"))
        or (is_set_off and not is_initial)
    )


def _amount(length: str) -> float:
    return float(number[1]) if (number := _LENGTH.fullmatch(length)) else 0


def apply_style_sheets(root: Element) -> None:
    """Write the rules of the page's `<style>` elements into the elements that they select."""
    controlled = cast(list[str], root.xpath("//*[@aria-expanded]/@aria-controls"))
    panels = {name for names in controlled for name in names.split()}
    for element in root.iter() if panels else ():
        if element.get("id") in panels:
            element.set("hidden", "until-found")
    rules = list(islice(_rules(root), _MOST_SELECTORS))
    showing = [
        (names, is_conditional)
        for _, names, style, is_conditional in rules
        if style.get("display", "none") != "none" or style.get("visibility") == "visible"
    ]
    styles: dict[Element, dict[str, str]] = {}
    for selector, names, style, is_conditional in sorted(rules, key=lambda r: r[0].specificity()):
        if is_conditional:
            continue
        # ".panel.open", or ".menu" on a wider screen, shows what ".panel" or ".menu" hides.
        if any(names < more or (names == more and sometimes) for more, sometimes in showing):
            style = {name: value for name, value in style.items() if not _hides(name, value)}
        with suppress(cssselect.SelectorError, etree.XPathError, RecursionError, ValueError):
            path = cssselect.HTMLTranslator().selector_to_xpath(selector)
            for element in cast(list[Element], root.xpath(path)):
                styles.setdefault(element, {}).update(style)
    for element, style in styles.items():
        merged = {**style, **style_of(element)}
        with suppress(ValueError):
            element.set("style", ";".join(f"{name}:{value}" for name, value in merged.items()))


def _hides(name: str, value: str) -> bool:
    return bool(_HIDING.fullmatch(f"{name}:{value}"))


@lru_cache(maxsize=1024)
def _inline(css: str) -> Mapping[str, str]:
    return _declared(css)


def _declared(css: Any) -> dict[str, str]:
    style = {}
    with suppress(RecursionError):
        for part in tinycss2.parse_blocks_contents(css, skip_comments=True):
            if part.type == "declaration" and _READ_PROPERTIES.fullmatch(part.lower_name):
                style[part.lower_name] = tinycss2.serialize(part.value).strip().lower()
    return style


def _rules(root: Element) -> Iterator[tuple[cssselect.Selector, set[str], dict[str, str], bool]]:
    """Each selector with its classes and ids, its style, and whether only some media get it."""
    for sheet in root.iter("style"):
        is_special = sheet.get("media", "all") not in {"all", "screen", ""}
        for outer in tinycss2.parse_stylesheet(sheet.text or ""):
            is_media = outer.type == "at-rule" and outer.lower_at_keyword == "media"
            for rule in tinycss2.parse_rule_list(outer.content or []) if is_media else [outer]:
                if rule.type != "qualified-rule" or not (style := _declared(rule.content)):
                    continue
                # A browser also skips a rule that it cannot read.
                with suppress(cssselect.SelectorError, RecursionError):
                    for selector in cssselect.parse(tinycss2.serialize(rule.prelude)):
                        if not selector.pseudo_element:
                            names = set(_NAME.findall(selector.canonical()))
                            yield selector, names, style, is_media or is_special

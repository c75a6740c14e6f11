"""Markdown as HTML, read as its author meant it where CommonMark would lose or merge text."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from markdown_it import MarkdownIt
from markdown_it.token import Token

from omos.domain import InputError
from omos.guide.parser.line_ends import wraps_of
from omos.language.sentences import follows_ordinal

MAX_MARKDOWN_DEPTH = 40

_ITEM = re.compile(r"[-*+] |\d{1,9}[.)] ")
_GENDER_STAR = re.compile(r"(?<=[a-zäöüß])\*(?=in(?:nen|\b))")
_FOOTNOTE = re.compile(r"(^ {0,3})?\[\^([^\s\]]{1,40})\](?(1):)", re.MULTILINE)
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_HEADER_RULE = re.compile(r"\|?(?: *:?-+:? *\|)+(?: *:?-+:? *)?")


def markdown_html(text: str) -> str:
    too_deep = InputError(f"is nested more than {MAX_MARKDOWN_DEPTH} levels deep; simplify it")
    # Each open bracket multiplies the parser's work.
    if any(_bracket_depth(paragraph) > MAX_MARKDOWN_DEPTH for paragraph in text.split("\n\n")):
        raise too_deep
    text = _with_footnotes(_GENDER_STAR.sub(r"\\*", text))
    text = "\n\n".join(
        "\n".join(_as_meant(paragraph.split("\n"))) for paragraph in text.split("\n\n")
    )
    # Beyond its own limit the parser drops text silently, so ours lies below that.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_MARKDOWN_DEPTH + 5})
    tokens = parser.enable(["table", "strikethrough"]).parse(text)
    for token in tokens:
        if token.level > MAX_MARKDOWN_DEPTH:
            raise too_deep
        wraps = iter(wraps_of(token.content.split("\n")))
        for child in token.children or ():
            if child.type in {"softbreak", "hardbreak"} and not next(wraps, False):
                child.type = "hardbreak"
    _keep_typed_numbers(tokens)
    return str(parser.renderer.render(tokens, parser.options, {}))


def _keep_typed_numbers(tokens: Sequence[Token]) -> None:
    """CommonMark counts on from the first number, which turns "6. Januar" into "2. Januar"."""
    before: dict[int, str] = {}
    for index, token in enumerate(tokens):
        if token.type == "ordered_list_open":
            before.pop(token.level + 1, None)
        elif token.type == "list_item_open" and token.info:
            text = "".join(later.content for later in tokens[index + 1 : index + 3])
            # Writing "1." before every item asks for counting.
            if before.get(token.level) != token.info or follows_ordinal(text):
                token.attrSet("value", token.info)
            before[token.level] = token.info


def _bracket_depth(text: str) -> int:
    steps = (1 if bracket == "[" else -1 for bracket in re.findall(r"[][]", text))
    return max(accumulate(steps, lambda depth, step: max(depth + step, 0), initial=0))


def _with_footnotes(text: str) -> str:
    """Footnotes are numbered in the order of their marks, whatever their names."""
    numbers: dict[str, int] = {}

    def raised(match: re.Match[str]) -> str:
        mark = f"<sup>{numbers.setdefault(match[2], len(numbers) + 1)}</sup>"
        return mark if match[1] is None else f"\n{mark} "

    return _FOOTNOTE.sub(raised, text)


def _as_meant(lines: list[str]) -> Iterator[str]:
    if len(lines) > 1 and _HEADER_RULE.fullmatch(lines[1].strip()):
        yield from _widened(lines)
        return
    is_lone_star = sum(line.startswith("* ") for line in lines) == 1
    for line, following, wraps in zip(lines, [*lines[1:], ""], wraps_of(lines), strict=True):
        # A lone starred line may be a footnote, which only the whole page can tell.
        yield f"\n\\{line}" if is_lone_star and line.startswith("* ") else line
        if _ITEM.match(line) and not wraps and following[:1].isupper():
            # CommonMark would count all that follows as part of the item.
            yield ""


def _widened(table: list[str]) -> list[str]:
    """CommonMark drops the cells of a row that is longer than the header."""
    widths = [
        len(_CELL_BORDER.split(line.strip().removeprefix("|").removesuffix("|"))) for line in table
    ]
    header = table[0].strip().removeprefix("|").removesuffix("|")
    missing = max(widths) - widths[0]
    return [f"|{header}|{' |' * missing}", "|" + "-|" * max(widths), *table[2:]]

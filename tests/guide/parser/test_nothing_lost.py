"""Pages are built together with the words and numbers that a visitor reads on them."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from omos.domain import Page
from omos.guide.parser.content import content_of, read_content
from omos.guide.sections import sections_of
from omos.guide.sources.formats import read_document

TOKEN = re.compile(r"[^\W\d_²³]+|\d+|[²³]")
NUMBER = st.integers(1, 1200).map(str)
WORD = NUMBER | st.sampled_from(
    ["Das", "Amt", "für", "dem", "zahlt.", "ca.", "101.", "»Los!«", "mit:", "4,50", "Курс", "دورة؟"]
)


def both(markup, visible):
    return lambda parts: (markup.format(*parts), visible.format(*parts))


def together(parts, separator=""):
    return separator.join(markup for markup, _ in parts), " ".join(seen for _, seen in parts)


INLINE = st.one_of(
    st.tuples(WORD, st.integers(1, 9)).map(both(markup, visible))
    for markup, visible in [
        ("{0}", "{0}"),
        ("{0}", "{0}"),
        ("<b>{0}</b>", "{0}"),
        ('<a href="/x">{0}</a>', "{0}"),
        ("{1}7<sup>{1}</sup>", "{1}7 {1}"),
        ('{1}7<sup><a href="#n">{1}</a></sup><sup>4</sup>', "{1}7 {1} 4"),
        ("{1} m<sup>2</sup>", "{1} m ²"),
        ("{1}<sup>1</sup>/<sub>2</sub>", "{1} 1 2"),
        ("<s>{1}</s>{0}", "{0}"),
        ('{1}<span style="text-decoration:line-through"> bis </span>{0}', "{1} {0}"),
        ("<span hidden>{1}</span>{0}", "{0}"),
        ("{1}<br>{0}", "{1} {0}"),
        ("{1}<img>{0}", "{1} {0}"),
        ("{1}<input>{0}", "{1} {0}"),
        ("{1}<svg></svg>{0}", "{1} {0}"),
        ("{1}7<small>{1}</small>", "{1}7 {1}"),
        ('{1}<span style="margin-left:2em">{0}</span>', "{1} {0}"),
        ("{1}&nbsp; {0}", "{1} {0}"),
        ("{1}<q>{0}</q>", "{1} {0}"),
        ('{1}7<span style="position:relative;top:-4pt">{1}</span>', "{1}7 {1}"),
    ]
)
TEXT = st.lists(INLINE, min_size=1, max_size=5).map(lambda parts: together(parts, " "))


def wrapped(markup, inner, label=""):
    return inner.map(lambda part: (markup.format(part[0]), f"{label} {part[1]}"))


@st.composite
def tables(draw):
    width = draw(st.integers(2, 3))
    headers = [f"Spalte{letter}" for letter in "ABC"[:width]]
    markup, visible = "<table><tr>" + "".join(f"<th>{header}" for header in headers), []
    for _ in range(draw(st.integers(1, 2))):
        (spanning, seen), height = draw(TEXT), draw(st.integers(1, 2))
        for row in range(height):
            cells = [draw(TEXT) for _ in headers[1:]]
            markup += "<tr>" + (f"<td rowspan={height}>{spanning}" if row == 0 else "")
            markup += "".join(f"<td>{cell}" for cell, _ in cells)
            values = [seen, *(value for _, value in cells)]
            visible += [f"{header} {value}" for header, value in zip(headers, values, strict=True)]
    return f"{markup}</table>", " ".join(visible)


BLOCK = st.recursive(
    st.one_of(
        tables(),
        *(wrapped(f"<{tag}>{{}}</{tag}>", TEXT) for tag in ("p", "p", "h3", "div")),
        wrapped('<p><span style="font-family:Wingdings">§</span>{}</p>', TEXT),
        wrapped('<ol start="3"><li>{}</li></ol>', TEXT, "3"),
    ),
    lambda inner: st.one_of(
        wrapped(markup, st.lists(inner, min_size=1, max_size=2).map(together), label)
        for markup, label in [
            ("<ul><li>Punkt{}</li></ul>", "Punkt"),
            ("<details><summary>Mehr</summary>{}</details>", "Mehr"),
            ("<table><tr><td>{}</td></tr></table>", ""),
        ]
    ),
    max_leaves=4,
)


def tokens(lines):
    return [token for line in lines for token in TOKEN.findall(line.text)]


@settings(max_examples=150)
@given(st.lists(BLOCK, min_size=1, max_size=5).map(together))
def test_no_word_or_number_of_a_web_page_is_lost_fused_or_invented(page):
    markup, visible = page
    lines = read_content(markup, "de", "https://example.org/").lines

    assert tokens(lines) == TOKEN.findall(visible)
    assert all(link.text in line.text for line in lines for link in line.links)
    assert all(0 <= at < len(lines) for line in lines for at in (*line.footnotes, *line.parents))
    sections = sections_of(Page(path="", region="", language="", title="", url="", lines=lines))
    assert [at for section in sections for at in section.lines] == list(range(len(lines)))
    assert len({section.id for section in sections}) == len(sections)


TYPED_LINE = st.tuples(
    st.sampled_from(["", "", "\n", "- ", "* ", "  "]),
    st.lists(WORD, min_size=1, max_size=14).map(" ".join),
).map(lambda parts: f"{parts[0]}Wort {parts[1]}")


@given(st.lists(TYPED_LINE, min_size=1, max_size=12), st.sampled_from([".txt", ".md"]))
def test_no_word_or_number_of_a_text_file_is_lost_fused_or_invented(rows, suffix):
    text = "\n".join(rows)
    lines = content_of(read_document(text, suffix).root, "de", "").lines
    assert tokens(lines) == TOKEN.findall(text)

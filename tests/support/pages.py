"""Small made-up guides."""

from omos.domain import Guide, Line, Page
from omos.guide.parser.content import read_content


def page(name, *lines, language="de", region="teststadt", **fields):
    """Plain strings become one paragraph each."""
    return Page(
        path=f"/{region}/{language}/{name.lower()}/",
        region=region,
        language=language,
        title=name,
        url=f"https://example.org/{language}/{name.lower()}/",
        lines=tuple(
            Line(line, block=block) if isinstance(line, str) else line
            for block, line in enumerate(lines)
        ),
        **fields,
    )


def parsed_page(name, html, **fields):
    return page(name, *read_content(html, "de").lines, **fields)


def guide(*pages):
    return Guide(pages[0].region, {each.path: each for each in pages})

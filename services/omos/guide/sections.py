"""A page's sections: the lines that stand under the same headings.

A section's id stays while its headings do, wherever it moves, and equal headings are told apart by
their text. Headings nest by rank, with bold lines below `h6`. A name above contact details, or a
label such as "Öffnungszeiten", opens no section.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import takewhile

from omos.domain import Line, LineKind, Page
from omos.guide.parser.blocks import BOLD_LEVEL, BOX_LEVEL
from omos.guide.parser.contacts import is_day
from omos.language.sentences import ends_sentence

# These say nothing without the heading above them. Other languages go by shape alone.
_ASIDE = re.compile(
    r"(?:(?:unsere?|[dm]eine?|ihre?|weitere|mehr|wichtiger?|bitte|our|your|further|more|please"
    r"|important|additional) )?"
    r"(?:(?:post|besuchs?|besucher|haus)?(?:adresse|anschrift)|kontakt(?:daten|e|person|stelle)?"
    r"|ansprech\w+|telefon|e-?mail|anfahrt|termine?|terminvereinbarung|wichtig|achtung|vorsicht"
    r"|hinweise?|tipps?|gut zu wissen|beachten?(?: sie)?|info(?:s|rmation(?:en|s)?)?|links?"
    r"|ausnahmen?|beispiele?|wo|wann|(?:postal )?address|contacts?(?: details| persons?)?"
    r"|(?:tele)?phone|appointments?|important|attention|caution|not(?:e|ice)s?|tips?|good to know"
    r"|exceptions?|examples?|where|when"
    r"|(?:\w+ )?(?:(?:öffnungs|sprech|service)(?:zeit|stunde)(?:en|n)?"
    r"|(?:opening|office) (?:hours|times))(?: .*)?)\W*",
    re.IGNORECASE,
)
_FACET = re.compile(
    r"(?:voraussetzung(?:en)?|zielgruppe|kosten|dauer|ziel|anmeldung|unterlagen|requirements?"
    r"|prerequisites?|target group|costs?|duration|registration|documents)\W*",
    re.IGNORECASE,
)
# Above contact details, these name the people who may call, not the office.
_AUDIENCE = re.compile(
    r"(?i:(?:nur |only |zuständig\w* (?:\w+ )?|responsible )?(?:für|for)|wenn|falls|bei|if"
    r"|buchstaben?|nachnamen?)\b|[A-Z]\w{0,2} ?[-–—] ?[A-Z]\w{0,2}:?$"
)
# A card may give a department and a person before its first detail.
_MOST_NAME_LINES = 2


@dataclass(frozen=True, slots=True, kw_only=True)
class Section:
    # Unique in the page. It stays the same while the section keeps its headings.
    id: str
    # Outermost first, without the page's title.
    headings: tuple[str, ...]
    # Positions among the page's lines, from the section's own heading on.
    lines: range

    @property
    def heading(self) -> str | None:
        return self.headings[-1] if self.headings else None


def sections_of(page: Page) -> tuple[Section, ...]:
    """Every line is in exactly one section, and the sections are in page order."""
    starts = dict(_starts(page.lines))
    stops = [*starts, len(page.lines)][1:]
    namesakes = Counter(starts.values())
    seen: Counter[tuple[str, ...]] = Counter()
    sections = []
    for (start, headings), stop in zip(starts.items(), stops, strict=True):
        key = headings
        if namesakes[headings] > 1 and (start or headings):
            # Their text tells namesakes apart wherever they move.
            key += tuple(line.text for line in page.lines[start:stop])
        seen[key] += 1
        name = blake2b("\n".join((*key, str(seen[key]))).encode(), digest_size=5).hexdigest()
        sections.append(Section(id=name, headings=headings, lines=range(start, stop)))
    return tuple(sections)


def _starts(lines: Sequence[Line]) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Where each section begins, and its headings."""
    above: list[Line] = []
    # In a directory that nothing introduces, each card is a section.
    in_directory = False
    for start, stop in _heading_runs(lines):
        run = lines[start:stop]
        kept = _outside(above, lines[start].closes) if lines[start].closes else above
        is_card = _is_card(lines[stop : stop + _MOST_NAME_LINES + 1])
        titles = _titles(run, kept, is_card=is_card)
        if start == 0 or (in_directory and not all(map(_is_aside, run))):
            in_directory = bool(run) and is_card and not titles
            titles = titles or list(run[:1])
        elif stop == len(lines) or (not titles and len(kept) == len(above)):
            continue
        # A heading with no lines of its own stands above the next one, whatever their ranks.
        above = [*_outside(kept, min(map(_rank, titles))), *titles] if titles else kept
        yield start, tuple(dict.fromkeys(line.text for line in above))


def _heading_runs(lines: Sequence[Line]) -> Iterator[tuple[int, int]]:
    """Headings that follow each other directly; at the page's top and after a box, maybe none."""
    stop = 0
    for start, line in enumerate(lines):
        if start == 0 or (start >= stop and (line.kind is LineKind.HEADING or line.closes)):
            stop = start
            while stop < len(lines) and lines[stop].kind is LineKind.HEADING:
                stop += 1
            yield start, stop


def _outside(above: list[Line], rank: int) -> list[Line]:
    return list(takewhile(lambda heading: _rank(heading) < rank, above))


def _rank(heading: Line) -> int:
    return heading.level or BOLD_LEVEL


def _is_aside(heading: Line) -> bool:
    return bool(_ASIDE.fullmatch(heading.text)) or is_day(heading.text)


def _is_card(below: Sequence[Line]) -> bool:
    for line in below:
        if line.kind is LineKind.CONTACT:
            return True
        if line.kind is not LineKind.SENTENCE or ends_sentence(line.text):
            break
    return False


def _titles(run: Sequence[Line], above: Sequence[Line], *, is_card: bool) -> list[Line]:
    """The headings that open a section, without the labels that only mark a part of one."""
    titles: list[Line] = []
    for line in run:
        outer = titles[-1] if titles else above[-1] if above else None
        is_minor = _rank(line) % BOX_LEVEL >= BOLD_LEVEL or (
            bool(titles) and _rank(line) == _rank(titles[-1])
        )
        is_inner = is_minor or (outer is not None and _rank(line) > _rank(outer))
        names_office = is_card and not line.text.endswith("?") and not _AUDIENCE.match(line.text)
        is_label = (
            (is_inner and _is_aside(line))
            or (is_minor and names_office)
            or (is_minor and outer is not None and _FACET.fullmatch(line.text))
            or (is_card and outer is not None and line.text == outer.text)
        )
        if not is_label:
            titles.append(line)
    return titles

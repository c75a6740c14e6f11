"""The needs, one TOML file a topic. They name no district, page or answer.

With `stakes = "high"`, a tap on the need counts as high stakes, and with `"danger"` it adds the
emergency numbers. `delicate = true` is for a subject such as abortion. No two needs may share a
title, since a tap sends only that. The shipped titles are model-translated.
"""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Literal

from omos.language import languages


class Facet(StrEnum):
    """The side of a need that a message asks about."""

    COST = "cost"
    PLACE = "place"
    PAPERS = "papers"
    TIME = "time"
    WHO = "who"


@dataclass(frozen=True, slots=True, kw_only=True)
class Need:
    id: str
    topic: str
    titles: Mapping[str, str]
    # In a German guide's words. The first covers the whole need.
    questions: tuple[str, ...]
    terms: tuple[str, ...]
    facets: Mapping[Facet, str]
    # What it says of someone that they pick this need among choices.
    stakes: Literal["high", "danger"] | None = None
    # A section under one of its terms must not be the reply to someone who has not asked for it.
    is_delicate: bool = False

    def title(self, language: str) -> str:
        return self.titles.get(languages.base(language)) or self.titles["en"]

    def question(self, facet: Facet | None = None) -> str:
        return (facet and self.facets.get(facet)) or self.questions[0]

    def descriptions(self) -> list[str]:
        """Every text of the entry that stands for the need by itself."""
        return [*self.titles.values(), *self.questions, *self.facets.values()]


@cache
def catalogue() -> Mapping[str, Need]:
    return {
        need_id: Need(
            id=need_id,
            topic=file.stem,
            titles=entry["title"],
            questions=tuple(entry["questions"]),
            terms=tuple(entry["terms"]),
            facets={Facet(name): text for name, text in entry.get("facets", {}).items()},
            stakes=entry.get("stakes"),
            is_delicate=entry.get("delicate", False),
        )
        for file in sorted(Path(__file__).parent.glob("*.toml"))
        for need_id, entry in tomllib.loads(file.read_text(encoding="utf-8")).items()
    }

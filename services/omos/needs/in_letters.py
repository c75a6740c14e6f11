"""Reads `in_letters.toml`, which explains each rule."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter


@dataclass(frozen=True, slots=True, kw_only=True)
class OfficeRule:
    sender: re.Pattern[str]
    subject: re.Pattern[str]
    need: str


@dataclass(frozen=True, slots=True, kw_only=True)
class DecisionRule:
    topic: str
    words: re.Pattern[str]
    refusal: re.Pattern[str]
    need_if_refused: str
    grant: re.Pattern[str]
    need_only_if_granted: str


@dataclass(frozen=True, slots=True, kw_only=True)
class LetterRules:
    of_any_letter: frozenset[str]
    of_the_sender: frozenset[str]
    for_a_person: frozenset[str]
    when_grave: Mapping[str, tuple[str, ...]]
    by_office: tuple[OfficeRule, ...]
    decision: DecisionRule


@cache
def letter_rules() -> LetterRules:
    text = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
    return TypeAdapter(LetterRules).validate_python(tomllib.loads(text))

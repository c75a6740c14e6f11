"""Tells duplicates, and questions that only make sense beside their page, by their wording."""

import hashlib
import re

from anyascii import anyascii

MAX_QUESTION_CHARACTERS = 500

_ARTICLES = frozenset("der die das den dem des ein eine einen einem einer the a an".split())  # noqa: SIM905
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_POINTS_AT_THE_PAGE = re.compile(
    r"""\b(?:
        (?:this|these)\s(?!year|month|week|country|city|town|district|days)
      | dies(?:e[mnrs]?)?\s(?!jahr|monat|woche|land\b|stadt|landkreis)
      | (?:the|given)\s(?:text|passage|paragraph|page|excerpt|author)\b(?!\smessage)
      | (?:in|to)\sthe\s(?:article|section|context)\b(?!\sof|\s\d)
      | (?:is|are)\s(?:mentioned|described)\b | (?:mentioned|described|listed)\s(?:above|here)
      | aforementioned | above-mentioned
      | (?:im|laut|dem|der|des)\s(?:text(?:es)?|abschnitt|absatz|artikel|autor)\b(?!\s\d)
      | (?:die|der)\sseite\b(?!\sde[rs]\b)
      | (?:oben|hier)\s?(?:genannt|erwähnt|beschrieben|aufgeführt)
      | (?:genannt|erwähnt|beschrieben)e[mnrs]?\b(?<!so\sgenannte)(?<!so\sgenannte[mnrs])
      | erwähnt\b
    )""",
    re.IGNORECASE | re.VERBOSE,
)


def fingerprint(question: str, language: str) -> str:
    """The same for questions that differ only in case, punctuation, accents and articles."""
    words = re.findall(r"\w+", anyascii(question.casefold().translate(_UMLAUTS)))
    kept = [word for word in words if word not in _ARTICLES]
    return hashlib.sha256(" ".join([language, *kept]).encode()).hexdigest()


def needs_its_page(question: str) -> bool:
    """Knows German and English. Validation asks the model, in any language."""
    return bool(_POINTS_AT_THE_PAGE.search(question))


def unquoted(question: str) -> str:
    """Without the quotation marks that models put around a whole question."""
    whole = re.fullmatch(r'["„“«](.+[?؟？])["“”»]', question)
    return whole[1] if whole else question

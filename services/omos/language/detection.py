"""Which language a message is written in, and which one its reply should have.

Statistics alone take "Hallo" for English and Russian in Latin letters for Polish. So they only
propose a language, and overruling the interface takes words that speak for the proposal.
At the same 3 wrong overrulings in 706 messages, py3langid alone misses 113 of 555 sentences in
another language, and these rules 60. Lingua misses 190, and has no Tigrinya, Pashto or Kurdish.
"""

import math
import re
import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from omos.language import languages
from omos.language.common_words import WORDS_OUTSIDE_SENTENCES, languages_with_signs, signs_of
from omos.language.languages import GERMAN, LATIN, script_of_language
from omos.language.office_terms import without_office_terms
from omos.language.scripts import languages_in, words_by_script
from omos.language.tidy_text import without_marks

_SENTENCE_WORDS = 3
# How much one telling word, and being German or English, add to a language's log score.
_SIGN_WEIGHT = 1.5
_HEAD_START = {GERMAN: 1.5, "en": 1.0}
# Leads in log score with which the statistics count as one more telling word.
_CLEAR_LEAD = 4.0
_SLIGHT_LEAD = 2.0
# The least share of telling words that sets a language apart from a transliteration.
_SHARE_OF_SIGNS = 0.25

# A message cannot show which of these it is, and their speakers read one another.
_SAME_IN_LATIN = {"bs": "hr", "sr": "hr"}
_SLAVIC_IN_LATIN = frozenset({"cs", "hr", "pl", "sk"})
# The statistics lack Sorani and Tigrinya, so there the words decide between close relatives.
_STATISTICS_LABELS = {"ckb": "sdh", "ti": "am"}
_NO_LANGUAGE = re.compile(r"https?://\S+|www\.\S+|(?<!\S)\S*@\S+|(?<!\w)[a-z]*\d[a-z\d]*")
_QUOTATION = re.compile(r'["„“«][^"„“”«»]{1,1000}["“”»]')
# Everyday German that newcomers use in any language.
_BORROWED = re.compile(
    r"\b(?:termin|antrag|formular|wohnung|miete|vertrag|schule|arzt|hausarzt|arbeit|praktikum"
    r"|kindergarten|asyl|aufenthalt|anerkennung|kündigung|zeugnis|steuer|rente|polizei|bahnhof"
    r"|krankenhaus|apotheke|konto|amt|[a-zäöü]+(?:straße|strasse))\b"
)


@dataclass(frozen=True)
class _Writing:
    """The words that the writer chose, in the script that they chose."""

    script: str
    words: list[str]

    @cached_property
    def scores(self) -> dict[str, float]:
        return _scores(self)


def reply_language(text: str, ui_language: str | None) -> str:
    """The interface language, unless the text is a clear sentence in another one."""
    if not ui_language:
        return message_language(text, None)
    # Whoever asks what a line from a letter means cannot read that line's language.
    writing = _own_writing(_QUOTATION.sub(" ", text), ui_language)
    return _slug(_clear_language(writing, ui_language), writing, ui_language)


def emergency_language(text: str, reply_language: str) -> str:
    """A cry for help is too short for a clear sentence, so its script is enough to decide."""
    writing = _own_writing(text, reply_language)
    if writing.script in {LATIN, script_of_language(reply_language)}:
        return reply_language
    # On a word or two, the statistics would often pick one of the script's rare languages.
    common = _candidates(writing.script)[:2]
    scores = writing.scores
    likely = [code for code in scores if code in common or signs_of(code, writing.words)]
    return languages.slug(max(likely, key=scores.__getitem__))


def message_language(text: str, ui_language: str | None) -> str:
    """The language of the text itself, as the source for translating it."""
    writing = _own_writing(text, ui_language)
    if not writing.words:
        found: str | None = GERMAN if _letters_remain(text) or not ui_language else None
    elif not ui_language:
        found = _likeliest(writing, _common_language(writing) if writing.script == LATIN else None)
    else:
        found = _clear_language(writing, ui_language) or _short_text_language(writing, ui_language)
    return _slug(found, writing, ui_language)


def warm_up() -> None:
    """Load the statistics, which would otherwise cost the first message a second."""
    _identifier()


def _plain(text: str) -> str:
    lower = unicodedata.normalize("NFKC", without_marks(text)).replace("İ", "i").lower()
    return _NO_LANGUAGE.sub(" ", lower)


def _letters_remain(text: str) -> bool:
    return LATIN in words_by_script(_plain(text))


def _own_writing(text: str, ui_language: str | None) -> _Writing:
    found = words_by_script(_BORROWED.sub(" ", without_office_terms(_plain(text))))
    latin = found.pop(LATIN, [])
    known = [script for script in found if languages_in(script)]
    if known:
        script = max(known, key=lambda name: len(found[name]))
        # Latin words amid another script are mostly quoted from a letter or a sign.
        is_interface_script = ui_language and script == script_of_language(ui_language)
        if is_interface_script or 2 * len(found[script]) >= len(latin):
            return _Writing(script, found[script])
    return _Writing(LATIN, latin)


def _clear_language(writing: _Writing, ui_language: str) -> str | None:
    """The language of a clear sentence that is not in the interface language."""
    if len(writing.words) < _SENTENCE_WORDS:
        return None
    own = _comparable(ui_language, writing)
    if writing.script != LATIN and own not in _candidates(writing.script):
        return _likeliest(writing, None)
    scores = writing.scores
    best = max(scores, key=scores.__getitem__)
    theirs = signs_of(best, writing.words)
    if best in _HEAD_START and not _is_sentence(writing, best):
        return None
    if own not in scores:
        return best if _is_no_transliteration(writing, scores, own) else None
    ours = signs_of(own, writing.words)
    lead = scores[best] - scores[own]
    # A word or letter that a neighbour lacks says more than one among the many Latin languages.
    is_far_ahead = (
        lead >= _CLEAR_LEAD and len(writing.words) > _SENTENCE_WORDS
        if writing.script == LATIN
        else lead >= _SLIGHT_LEAD
    )
    evidence = len(theirs - ours) + is_far_ahead
    return best if evidence >= 2 and evidence > 2 * len(ours - theirs) else None


def _is_sentence(writing: _Writing, language: str) -> bool:
    """Whether German or English words are more than search words, and not a mix of the two."""
    signs = signs_of(language, writing.words)
    rivals = signs_of("en" if language == GERMAN else GERMAN, writing.words) - signs
    is_mixed = 2 * len(rivals - WORDS_OUTSIDE_SENTENCES) >= len(signs)
    return not (signs <= WORDS_OUTSIDE_SENTENCES or is_mixed)


def _is_no_transliteration(writing: _Writing, scores: dict[str, float], own: str) -> bool:
    """Russian or Arabic in Latin letters resembles any language by chance, in a word or two."""
    best, lead = _leader(scores)
    signs = signs_of(best, writing.words)
    if len(signs) < _SHARE_OF_SIGNS * len(set(writing.words)):
        return False
    if best in _HEAD_START or not all(map(str.isascii, signs)):
        return len(signs) + (lead >= _SLIGHT_LEAD) >= 2 and lead >= _SLIGHT_LEAD / 2
    if best in _SLAVIC_IN_LATIN and script_of_language(own) == "CYRILLIC":
        return False
    longer_signs = sum(len(sign) > 1 for sign in signs)
    return longer_signs + (lead >= _CLEAR_LEAD) >= 3 and lead >= _SLIGHT_LEAD


def _short_text_language(writing: _Writing, ui_language: str) -> str | None:
    """German, English or another script's language; None for the interface language."""
    own = _comparable(ui_language, writing)
    if own in _candidates(writing.script):
        found = _likeliest(writing, own)
    elif writing.script != LATIN:
        return _likeliest(writing, None)
    elif len(writing.words) < _SENTENCE_WORDS:
        found = _likeliest(writing, _common_language(writing))
    else:
        found, lead = _leader(writing.scores)
        if lead < (_SLIGHT_LEAD if signs_of(found, writing.words) else _CLEAR_LEAD):
            return None
    return found if found in _HEAD_START else None


def _leader(scores: dict[str, float]) -> tuple[str, float]:
    """The best language, and its lead over the second."""
    first, second, *_ = sorted(scores, key=scores.__getitem__, reverse=True)
    return first, scores[first] - scores[second]


def _common_language(writing: _Writing) -> str:
    """German or English, whichever fits better."""
    return max(_HEAD_START, key=writing.scores.__getitem__)


def _likeliest(writing: _Writing, presumed: str | None) -> str:
    """The best guess; `presumed` stands unless another language is well ahead."""
    scores = writing.scores
    best = max(scores, key=scores.__getitem__)
    if presumed is None:
        return best
    has_more_signs = len(signs_of(best, writing.words)) > len(signs_of(presumed, writing.words))
    return best if has_more_signs or scores[best] - scores[presumed] >= _SLIGHT_LEAD else presumed


def _scores(writing: _Writing) -> dict[str, float]:
    candidates = _candidates(writing.script)
    if len(candidates) == 1:
        return {candidates[0]: 0.0}
    text = f" {' '.join(writing.words)} "
    statistics = dict(_identifier().rank(text))
    # The identifier's own way to make scores comparable between lengths.
    temperature = math.sqrt(len(text.encode()))
    top = max(statistics.values())
    return {
        language: (statistics[_statistics_label(language)] - top) / temperature
        + _SIGN_WEIGHT * len(signs_of(language, writing.words))
        + _HEAD_START.get(language, 0.0)
        for language in candidates
    }


@cache
def _statistics_label(language: str) -> str:
    return _STATISTICS_LABELS.get(language) or languages.unicode_code(language)


@cache
def _candidates(script: str) -> tuple[str, ...]:
    if script != LATIN:
        return languages_in(script)
    return tuple(code for code in languages_with_signs() if script_of_language(code) == LATIN)


def _comparable(code: str, writing: _Writing) -> str:
    base = languages.base(code)
    return _SAME_IN_LATIN.get(base, base) if writing.script == LATIN else base


def _slug(found: str | None, writing: _Writing, ui_language: str | None) -> str:
    if ui_language and found in (None, _comparable(ui_language, writing)):
        return languages.slug(ui_language)
    return languages.slug(found or GERMAN)


@cache
def _identifier() -> Any:
    from omos.language.statistics import new_identifier

    return new_identifier()

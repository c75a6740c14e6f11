"""German words that people must recognise on letters, forms and doors."""

import re

# Everyday words (Schule, Antrag, Termin) are left out: a reader needs no German for those.
_TERMS = """
    abschiebung anhörung anmeldebescheinigung anmeldung arbeitsagentur asylantrag
    asylbewerberleistungsgesetz asylblg aufenthaltg aufenthg ausbildung ausreisepflicht awo azubi
    bafög bamf bildungspaket bürgerbüro bürgerservice caritas diakonie einbürgerung
    einbürgerungstest elster elternzeit familiennachzug frauenhaus führungszeugnis
    grundsicherung hort hwk ihk jmd jobcenter jugendmigrationsdienst kinderzuschlag kita
    kurzarbeit mbe migrationsberatung minijob mutterpass mutterschutz rathaus rundfunkbeitrag
    schufa sozialhilfe standesamt steuer-id steueridentifikationsnummer steuernummer tafel tüv
    unterhaltsvorschuss verpflichtungserklärung vhs volkshochschule wbs widerspruch
    wohnsitzauflage wohnungsgeberbestätigung zulassungsstelle
"""
_PHRASES = (
    "agentur für arbeit",
    "bundesamt für migration und flüchtlinge",
    "bildung und teilhabe",
    "blaue karte",
)
# German builds office words by compounding, so the last part names a whole kind.
_ENDINGS = """
    amt ämter ausweis behörde beihilfe beratungsstelle berechtigung bescheid bescheinigung duldung
    erlaubnis geld genehmigung gestattung gutschein kasse karte kurs nachweis schein titel urkunde
    versicherung
"""
# Endings that are everyday words, or whole words of other languages, when they stand alone.
_ONLY_IN_COMPOUNDS = frozenset({"amt", "geld", "kasse", "karte", "kurs", "schein", "titel"})
_NOT_TERMS = re.compile(r"(ins)?gesamt|mitsamt|allesamt|bargeld|anschein|diskurs|konkurs|exkurs")


def _spellings(term: str) -> str:
    """A pattern for the term as people type it: Behörde, Behoerde, Behorde."""
    for umlaut, plain in zip("äöü", "aou", strict=True):
        term = term.replace(umlaut, f"(?:{umlaut}|{plain}e?)")
    return term.replace(" ", r"\s")


def _pattern() -> re.Pattern[str]:
    letters = "[a-zäöüß]"
    named = [_spellings(term) for term in (*_PHRASES, *_TERMS.split())]
    compounds = [
        f"{letters}{{{3 if ending in _ONLY_IN_COMPOUNDS else 0},40}}{_spellings(ending)}"
        for ending in _ENDINGS.split()
    ]
    # Only Latin letters bound a word: Arabic joins its article to it, Chinese has no spaces.
    return re.compile(
        rf"(?<![a-zß-ɏ])(?P<term>{'|'.join(named + compounds)})(?:e?[sn]|e)?(?![a-zß-ɏ])", re.I
    )


_OFFICE_TERM = _pattern()


def find_office_terms(text: str) -> list[re.Match[str]]:
    """The terms as they stand in the text; the group `term` is one without its inflection."""
    found = _OFFICE_TERM.finditer(text)
    return [match for match in found if not _NOT_TERMS.fullmatch(match["term"].lower())]


def without_office_terms(text: str) -> str:
    for match in reversed(find_office_terms(text)):
        text = f"{text[: match.start()]} {text[match.end() :]}"
    return text

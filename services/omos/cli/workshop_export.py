"""Writes the folder of `omos workshop export`."""

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from babel import Locale

from omos.cli.evaluate_outputs import save
from omos.domain import InputError, OmosError
from omos.files import read_json_lines
from omos.language import languages
from omos.settings import Settings
from omos.store.database import Database
from omos.wiring.translation import build_translator
from omos.workshop import export
from omos.workshop.corpus_statistics import describe
from omos.workshop.quiz import quiz_questions
from omos.workshop.systems import blank_answer_file, read_answers

_STATISTICS = "statistics.json"
_QUIZ = "quiz.jsonl"
_SUBSET_FILE = re.compile(r"(all|train|dev|test|hard)_[a-z-]+\.json")


def write_export(
    settings: Settings,
    database: Database,
    region: str,
    out: Path,
    codes: Sequence[str],
    *,
    people_only: bool,
) -> None:
    targets = list(dict.fromkeys(map(_language, codes)))
    earlier = _earlier_files(out)
    _check_blank(out / _QUIZ)
    corpus = export.collect(database, region, people_only=people_only)
    files = export.as_files([*corpus.entries, *_translations(settings, corpus, targets)])
    statistics = json.dumps(
        {**describe(corpus), "files": {name: len(records) for name, records in files.items()}},
        indent=2,
    )
    save(out / _STATISTICS, statistics + "\n")
    for name, records in files.items():
        save(out / name, json.dumps(records, ensure_ascii=False, indent=1) + "\n")
    for stale in earlier - files.keys():
        (out / stale).unlink()
    with database.reading() as db:
        save(out / _QUIZ, blank_answer_file(quiz_questions(db, region)))
    print(statistics)
    if by_model := sum(bool(entry.label.model) for entry in corpus.entries):
        print(
            f"{by_model} of {len(corpus.entries)} questions are model-labelled; "
            "--people-only leaves them out.",
            file=sys.stderr,
        )


def _language(code: str) -> str:
    slug = languages.slug(code)
    if languages.unicode_code(slug) not in Locale("en").languages:
        raise InputError(f"{code!r} is no language code; give one such as en, ar or uk.")
    return slug


def _earlier_files(out: Path) -> set[str]:
    names = {path.name for path in out.iterdir() if _SUBSET_FILE.fullmatch(path.name)}
    if names and not (out / _STATISTICS).exists():
        raise InputError(f"{out} holds another dataset ({min(names)}); choose an empty folder.")
    return names


def _check_blank(quiz: Path) -> None:
    is_written = quiz.is_file() and quiz.stat().st_size
    if is_written and any(read_answers(read_json_lines(quiz), str(quiz)).values()):
        raise InputError(f"{quiz} holds answers and would be overwritten; rename it first.")


def _translations(
    settings: Settings, corpus: export.ExportedCorpus, targets: Sequence[str]
) -> list[export.LabelledQuestion]:
    if not targets:
        return []
    translator = build_translator(settings, one_shot=True)
    entries = []
    for language in targets:
        translated, failed = export.translate(corpus.entries, language, translator)
        if failed and not translated:
            raise OmosError(
                f"Nothing could be translated into {language}; set up a translator "
                "(OMOS_TRANSLATORS or OMOS_DEEPL_KEY), or leave out --translate."
            )
        if failed:
            print(f"{language}: left out {failed} with an untranslated line.", file=sys.stderr)
        entries += translated
    return entries

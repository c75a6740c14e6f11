"""`omos workshop`: from a region's guide to its own test set."""

import json
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from omos.cli import explanations
from omos.cli.evaluate_outputs import save
from omos.cli.records import DataDir, as_columns, opened_database
from omos.domain import Guide, InputError, Mode, OmosError
from omos.language import languages

if TYPE_CHECKING:
    from omos.settings import Settings
    from omos.store.database import Database
    from omos.workshop.batches import BatchTally
    from omos.workshop.leaderboard import Leaderboard
    from omos.workshop.questions import WorkshopQuestion

app = Typer(help="Build a test set for a region.", no_args_is_help=True)


class Method(StrEnum):
    EVIDENCE = "evidence"
    TOPIC = "topic"
    PARAGRAPH = "paragraph"


_Region = Annotated[str, Argument(help="As in integreat.app/REGION. The sample is musterstadt.")]
_Pages = Annotated[
    list[Path] | None,
    Option(help="An Integreat pages.json or a folder. Repeatable. Default: the stored guide."),
]
_Limit = Annotated[int | None, Option(min=1, help="Stop after this many items.")]
_Retry = Annotated[
    bool, Option("--retry", help="Also try the items skipped for an unusable reply again.")
]

_ADMISSIONS = {
    "added": "added",
    "duplicate": "duplicates",
    "needs_page": "dropped as unclear without the page",
}
_VERDICTS = {
    "passed": "passed",
    "unanswerable": "unanswerable",
    "needs_page": "unclear alone",
    "failed": "failed with the paragraph",
}


@app.command(epilog=explanations.GENERATE)
def generate(
    region: _Region,
    pages: _Pages = None,
    method: Annotated[list[Method] | None, Option(help="Repeatable. Default: all three.")] = None,
    language: Annotated[str, Option(help="Of the pages and the questions.")] = languages.GERMAN,
    limit: _Limit = None,
    retry: _Retry = False,
    data_dir: DataDir = None,
) -> None:
    """Have the LLM write questions. Run it again to go on after an interruption."""
    from omos.wiring.workshop import build_model
    from omos.workshop import generation
    from omos.workshop.questions import Origin

    with opened_database(data_dir) as (settings, database):
        model = build_model(settings)
        guide = _guide(settings, region, pages)
        origins = {Origin(each) for each in method or Method}
        if retry:
            with database.writing() as db:
                generation.reopen_skipped(db, region)
        with database.reading() as db:
            todo = generation.open_steps(db, guide, languages.slug(language), origins, model.name)
        with _counted(len(todo), _ADMISSIONS) as tally:
            generation.generate(database, model, todo[:limit], tally)


@app.command("import", epilog=explanations.IMPORT)
def import_questions(
    region: _Region,
    files: Annotated[list[Path], Argument(help="JSON Lines or CSV.")],
    pages: _Pages = None,
    labelled_by: Annotated[
        str | None, Option(help="Who chose the answers: `people`, or a model's name.")
    ] = None,
    data_dir: DataDir = None,
) -> None:
    """Add existing questions. If a file has a fault, nothing is added."""
    from omos.workshop.page_lookup import PageFinder
    from omos.workshop.question_files import read_questions, store_questions

    with opened_database(data_dir) as (settings, database):
        finder = PageFinder(_guide(settings, region, pages) if pages else _stored(settings, region))
        for imported in [read_questions(file, region, finder, labelled_by) for file in files]:
            admissions, labelled = store_questions(database, imported.drafts)
            print(_listed(admissions, _ADMISSIONS))
            if labelled:
                _notify(f"{labelled} of the duplicates got their answer from this file.")
            for other, count in imported.other_regions.items():
                _notify(f"Left out {count} of the region {other}.")
            if strays := imported.stray_answers:
                _notify(
                    f"{len(strays)} came in unlabelled because the answer is not on the page, "
                    f"the first in {strays[0]}. Correct the file and import it again."
                )


@app.command(epilog=explanations.VALIDATE)
def validate(
    region: _Region,
    report: Annotated[Path | None, Option(help="Write a self-contained HTML report.")] = None,
    limit: _Limit = None,
    retry: _Retry = False,
    data_dir: DataDir = None,
) -> None:
    """Answer each question without and with its paragraph, and drop what fails. Resumable."""
    from omos.wiring.workshop import build_model
    from omos.workshop import validation
    from omos.workshop.questions import all_questions
    from omos.workshop.report import as_html, summarise

    with opened_database(data_dir) as (settings, database):
        model = build_model(settings)
        if retry:
            with database.writing() as db:
                validation.reopen_skipped(db, region)
        with database.reading() as db:
            if not all_questions(db, region):
                raise InputError(f"There are no questions for {region}; generate or import some.")
            todo = validation.unvalidated(db, region, model.name)
        if report:
            _make_folder(report.parent)
        with _counted(len(todo), _VERDICTS) as tally:
            validation.validate(database, model, todo[:limit], tally)
        with database.reading() as db:
            findings = summarise(region, all_questions(db, region))
    if comparison := findings.comparison:
        gap = comparison.gap
        print(
            f"All {comparison.count} rated: mean gap {gap.value:+.2f} "
            f"(95% interval {gap.low:+.2f} to {gap.high:+.2f}), {len(findings.hard)} hard."
        )
    if report:
        save(report, as_html(findings))


@app.command()
def merge(first: Path, second: Path) -> None:
    """Print the gold answers from two people's selections, each {"<id>": [line numbers]}."""
    from omos.workshop.selection_files import merge_files

    merged = merge_files(first, second)
    print(json.dumps(merged.answers))
    _notify(
        f"{len(merged.answers)} kept, {merged.disputed} dropped for low agreement, "
        f"{merged.unpaired} left out as only one file has them."
    )


@app.command(epilog=explanations.EXPORT)
def export(
    region: _Region,
    out: Annotated[Path, Option(help="The folder. An earlier export in it is replaced.")],
    translate: Annotated[
        list[str] | None, Option(metavar="CODE", help="Also in this language. Repeatable.")
    ] = None,
    people_only: Annotated[
        bool, Option("--people-only", help="Leave out what only a model has labelled.")
    ] = False,
    data_dir: DataDir = None,
) -> None:
    """Write the labelled questions in OMoS-QA's format, and print their statistics."""
    from omos.cli.workshop_export import write_export

    with opened_database(data_dir) as (settings, database):
        _make_folder(out)
        write_export(settings, database, region, out, translate or [], people_only=people_only)


@app.command(epilog=explanations.COMPETE)
def compete(
    region: _Region,
    answers: Annotated[
        Path | None, Option(help="Enter this answer file, under its name, instead of the chat.")
    ] = None,
    pages: _Pages = None,
    mode: Annotated[Mode | None, Option(help="The chat's mode. Default: OMOS_MODE.")] = None,
    retry: _Retry = False,
    data_dir: DataDir = None,
) -> None:
    """Have the chat as configured, or an answer file, take the quiz. Prints the leaderboard."""
    from omos.files import read_json_lines
    from omos.wiring.workshop import build_model
    from omos.workshop import quiz_ratings, systems
    from omos.workshop.leaderboard import leaderboard
    from omos.workshop.quiz import quiz_questions

    if answers and (pages or mode):
        raise InputError("--pages and --mode are for the chat; leave them out with --answers.")
    with opened_database(data_dir) as (settings, database):
        model = build_model(settings)
        with database.reading() as db:
            questions = quiz_questions(db, region)
        if not questions:
            raise InputError(
                f"No question of {region} has a known answer; generate or import some."
            )
        if answers:
            given = systems.read_answers(read_json_lines(answers), str(answers))
            if unknown := given.keys() - {str(question.id) for question in questions}:
                _notify(
                    f"Left out {len(unknown)} whose id is not in the quiz, such as {min(unknown)}."
                )
            with database.writing() as db:
                systems.enter_file(db, questions, answers.stem, given)
        else:
            configured = settings.model_copy(update={"mode": mode or settings.mode})
            _enter_chat(configured, database, _guide(settings, region, pages), questions)
        if retry:
            with database.writing() as db:
                quiz_ratings.reopen_skipped(db, region)
        with _counted(None, {}) as tally:
            quiz_ratings.rate_region(database, model, region, tally)
        with database.reading() as db:
            print(_as_table(leaderboard(db, region)))


def _enter_chat(
    settings: "Settings", database: "Database", guide: Guide, questions: "list[WorkshopQuestion]"
) -> None:
    from omos.wiring.answering import build_pipeline
    from omos.wiring.translation import build_translator
    from omos.workshop.systems import enter_chat

    chat = build_pipeline(
        settings, {guide.region: guide}, build_translator(settings, one_shot=True)
    )
    enter_chat(database, questions, f"{chat.version}, {settings.mode}", chat)


def _guide(settings: "Settings", region: str, pages: list[Path] | None) -> Guide:
    from omos.guide.sources.local_files import load_guides
    from omos.wiring.installed_guides import guide_of

    if not pages:
        return guide_of(settings, region)
    guides = load_guides(pages)
    if region not in guides:
        raise InputError(f"The pages are of {' and '.join(guides)}; give those of {region}.")
    return guides[region]


def _stored(settings: "Settings", region: str) -> Guide | None:
    try:
        return _guide(settings, region, None)
    except InputError:
        return None


@contextmanager
def _counted(open_items: int | None, outcomes: Mapping[str, str]) -> Iterator["BatchTally"]:
    """Say what a run has achieved, however it ends."""
    from omos.workshop.batches import BatchTally

    tally = BatchTally()
    try:
        yield tally
    finally:
        left = "" if open_items is None else f"; {open_items - tally.done - tally.unusable} left"
        _notify(
            f"Items: {tally.done} done, {tally.unusable} skipped for an unusable reply, "
            f"{tally.faults} skipped for a fault of the server{left}."
        )
        if outcomes:
            print(_listed(tally.outcomes, outcomes))
    if not tally.done and (tally.unusable or tally.faults):
        raise OmosError(
            "The LLM server gave no usable reply; look at its log, choose a stronger model, "
            "or raise OMOS_WORKSHOP_REPLY_TOKENS or OMOS_WORKSHOP_TIMEOUT_SECONDS and add --retry."
        )


def _listed(counts: Counter[str], words: Mapping[str, str]) -> str:
    return f"Questions: {', '.join(f'{counts[key]} {word}' for key, word in words.items())}."


def _as_table(board: "Leaderboard") -> str:
    rows = [
        (
            str(standing.rank or "-"),
            "".join(filter(str.isprintable, standing.participant.name)),
            standing.participant.kind,
            f"{standing.mean:.2f}",
            str(standing.rated),
        )
        for standing in board.standings
    ]
    return as_columns([("RANK", "NAME", "KIND", "RATING", "ANSWERS"), *rows])


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder} cannot be made ({error.strerror}); choose another.") from error


def _notify(text: str) -> None:
    print(text, file=sys.stderr)

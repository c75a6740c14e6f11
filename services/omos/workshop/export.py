"""A region's labelled questions as files in OMoS-QA's format."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from omos.domain import InputError
from omos.progress import track
from omos.store.database import Database
from omos.translator.ports import Translator
from omos.workshop.questions import Label, WorkshopQuestion, active_questions
from omos.workshop.snapshots import one_line
from omos.workshop.splits import assign_splits


@dataclass(frozen=True, slots=True, kw_only=True)
class LabelledQuestion:
    """A labelled question in one language."""

    question: WorkshopQuestion
    label: Label
    split: str
    language: str
    text: str
    lines: tuple[str, ...]

    @property
    def labelled_by(self) -> str:
        return "model" if self.label.model else "people"


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportedCorpus:
    # Labelled or not.
    questions: list[WorkshopQuestion]
    entries: list[LabelledQuestion]


def collect(database: Database, region: str, *, people_only: bool) -> ExportedCorpus:
    with database.reading() as db:
        questions = active_questions(db, region)
    labelled = [
        (question, label)
        for question in questions
        if (label := question.label) and not (people_only and label.model)
    ]
    if not labelled:
        remedy = "have two volunteers annotate them" if questions else "generate or import some"
        by_whom = " by people" if people_only else ""
        raise InputError(f"No question of {region} is labelled{by_whom} yet; {remedy}.")
    with database.writing() as db:
        splits = assign_splits(db, region, [question.page for question, _ in labelled])
    entries = [
        LabelledQuestion(
            question=question,
            label=label,
            split=splits[question.page.german_path],
            language=question.page.language,
            text=question.text,
            lines=question.page.lines,
        )
        for question, label in labelled
    ]
    return ExportedCorpus(questions=questions, entries=entries)


def translate(
    entries: Sequence[LabelledQuestion], language: str, translator: Translator
) -> tuple[list[LabelledQuestion], int]:
    """The entries of other languages in this one, and the number that could not be translated.

    Sentence by sentence, so that the line numbers hold.
    """
    by_page = defaultdict(list)
    for entry in entries:
        if entry.language != language:
            by_page[entry.language, entry.lines].append(entry)
    translated = []
    for (source, lines), asked in track(by_page.items(), f"Translating into {language}"):
        results = translator.translate_guide([*lines, *(e.text for e in asked)], source, language)
        page = tuple(one_line(line) for line in results[: len(lines)] if line is not None)
        translated += [
            replace(entry, language=language, text=one_line(text), lines=page)
            for entry, text in zip(asked, results[len(lines) :], strict=True)
            if text and len(page) == len(lines)
        ]
    return translated, sum(map(len, by_page.values())) - len(translated)


def as_files(entries: Sequence[LabelledQuestion]) -> dict[str, list[dict[str, object]]]:
    """The records by file name. No file is empty, since `omos eval` would refuse it."""
    files = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.question.id):
        for subset in _subsets(entry):
            files[f"{subset}_{entry.language}.json"].append(_record(entry))
    return dict(sorted(files.items()))


def left_out(corpus: ExportedCorpus) -> Counter[str]:
    """Why questions are not among the entries."""
    exported = {entry.question.id for entry in corpus.entries}
    return Counter(
        "disputed" if question.pair else "model_labelled" if question.label else "unlabelled"
        for question in corpus.questions
        if question.id not in exported
    )


def _subsets(entry: LabelledQuestion) -> Iterator[str]:
    yield from ("all", entry.split)
    if entry.question.is_hard:
        yield "hard"


def _record(entry: LabelledQuestion) -> dict[str, object]:
    question, page = entry.question, entry.question.page
    return {
        "id": question.id,
        "question": entry.text,
        "answers": entry.label.lines,
        "context": "\n".join(entry.lines),
        "city": page.region,
        "language": entry.language,
        "jaccard": entry.label.jaccard,
        "sourceLanguage": None if entry.language == page.language else page.language,
        # Unlike Integreat's id, the path survives an edit.
        "pageId": page.path,
        "labelledBy": entry.labelled_by,
        "labelModel": entry.label.model,
        "origin": question.origin,
        "questionModel": question.written_by,
        "hard": question.is_hard,
    }

"""All that the recipe learns from: our own files, joined with the publisher's pages."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from omos.domain import Page
from omos.evaluation.dataset import GoldExample, read_examples
from omos.evaluation.dataset_languages import DatasetLanguage
from omos.files import read_json_lines, read_text
from omos.guide.parser.content import read_content
from omos.guide.sources.local_files import load_guides
from omos.training.invented_pages import read_invented_pages
from omos.training.labels import LabelledPage, numbers, read_labels
from omos.training.reviewed_answers import read_reviewed_answers
from omos.training.wordings import LabelledMessage, read_wordings
from omos.triage import examples

INVENTED_PAGES, INVENTED_ANSWERS = "invented pages", "invented answers"
QA_LANGUAGES = tuple(language.value for language in DatasetLanguage)
# For these kinds the question is the publisher's, and our labels hold only its position.
_PUBLISHED_KINDS = ("with_evidence", "wo_evidence")


@dataclass(frozen=True, slots=True, kw_only=True)
class Corpus:
    wordings: Sequence[LabelledMessage]
    triage_examples: Sequence[examples.Example]
    # Only triage learns from these, so that it sees how unsure the encoder is of new wordings.
    triage_only_examples: Sequence[examples.Example]
    # The real ones by `region.language`. No page of OMoS-QA's dev split is among them.
    guides: dict[str, list[LabelledPage]]
    # Invented too, but no network learns them: they stand for a district that is new to it.
    unseen_guides: list[list[LabelledPage]]
    reviewed_answers: Sequence[LabelledPage]
    # Questions that were written from a page: OMoS-QA's train split, and model-labelled ones.
    qa_train: Sequence[GoldExample]
    page_questions: Sequence[GoldExample]
    # Only the reader's own scale and thresholds are chosen on these.
    qa_dev: Sequence[GoldExample]


def load_corpus(own: Path, public: Path) -> Corpus:
    """`own` is the repository's `training` folder; `omos train --help` lays out `public`."""
    generated = generated_records(public)
    guides = {}
    for file in sorted((own / "guides").glob("*.txt")):
        region, language = file.stem.split(".")
        guides[file.stem] = read_labels(file, public_pages(public, region, language, generated))
    guides[INVENTED_PAGES] = read_invented_pages(own.glob("invented/pages-*.txt"))
    guides[INVENTED_ANSWERS] = read_invented_pages(own.glob("invented/answers.txt"))
    return Corpus(
        wordings=read_wordings(own / "wordings"),
        triage_examples=examples.written_examples(),
        triage_only_examples=examples.written_examples(own / "triage"),
        guides=guides,
        unseen_guides=[
            read_invented_pages([file], file.stem) for file in sorted(own.glob("unseen/*.txt"))
        ],
        reviewed_answers=read_reviewed_answers(own / "reviewed-answers.txt"),
        qa_train=_split(public, "train"),
        page_questions=[
            example
            for file in sorted(own.glob("labels-*.tsv"))
            for example in _page_questions(file, generated)
        ],
        qa_dev=_split(public, "dev"),
    )


def generated_records(public: Path) -> dict[tuple[str, str], Any]:
    return {
        (kind, record["pageId"]): record
        for kind in _PUBLISHED_KINDS
        for _, record in read_json_lines(public / "generated-questions" / f"{kind}.jsonl")
    }


def public_pages(
    public: Path, region: str, language: str, generated: dict[tuple[str, str], Any]
) -> list[Page]:
    """From the region's export; where there is none, from the plain text of the dataset."""
    export = public / "integreat" / region / language / "pages.json"
    if export.exists():
        return [page for page in load_guides([export])[region].pages.values() if page.lines]
    records = {record["pageId"]: record for record in generated.values()}.values()
    return [_plain_page(r) for r in records if (r["city"], r["language"]) == (region, language)]


def _plain_page(record: Any) -> Page:
    title, *lines = record["context"].split("\n")
    content = read_content("".join(f"<p>{escape(line)}</p>" for line in lines), record["language"])
    return Page(
        path=f"/{record['city']}/{record['language']}/{record['pageId']}/",
        region=record["city"],
        language=record["language"],
        title=title,
        url="",
        lines=content.lines,
        keywords=content.keywords,
    )


def _split(public: Path, name: str) -> list[GoldExample]:
    folder = public / "omos-qa" / "dataset" / "languages"
    files = (folder / language / "splits" / f"{name}_{language}.json" for language in QA_LANGUAGES)
    return [example for file in files for example in read_examples(file)]


def _page_questions(file: Path, generated: dict[tuple[str, str], Any]) -> Iterator[GoldExample]:
    pages = {page_id: record for (_, page_id), record in generated.items()}
    rows = csv.DictReader(read_text(file).splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    for number, row in enumerate(rows):
        question, page = row["question"], pages[row["page"]]
        if row["kind"] in _PUBLISHED_KINDS:
            question = generated[row["kind"], row["page"]]["questions"][int(question)]["question"]
        yield GoldExample(
            id=f"{file.stem}-{number}",
            question=question,
            lines=tuple(page["context"].split("\n")),
            answers=tuple(numbers(row["answer"])),
            city=page["city"],
            language=page["language"],
            page_id=row["page"],
        )

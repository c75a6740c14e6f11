"""Joins a file of labels with the publisher's pages, and prints an OMoS-QA file for `omos train`.

python training/join_labels.py training/labels-1.tsv GENERATED_QUESTIONS_DIR > labelled-1.json
"""

import csv
import json
import sys
from pathlib import Path
from typing import Any

from omos.files import read_json_lines

# For these kinds the question is the publisher's, and the labels hold only its position.
_PUBLISHED_KINDS = ("with_evidence", "wo_evidence")


def _line_numbers(ranges: str) -> list[int]:
    bounds = [part.split("-") for part in ranges.split(",")] if ranges != "-" else []
    return [number for part in bounds for number in range(int(part[0]), int(part[-1]) + 1)]


def _examples(file: Path, folder: Path) -> list[dict[str, Any]]:
    records: dict[tuple[str, str], Any] = {}
    pages: dict[str, Any] = {}
    for kind in _PUBLISHED_KINDS:
        for _, record in read_json_lines(folder / f"{kind}.jsonl"):
            records[kind, record["pageId"]] = pages[record["pageId"]] = record

    def question(row: dict[str, str]) -> str:
        if row["kind"] not in _PUBLISHED_KINDS:
            return row["question"]
        return str(records[row["kind"], row["page"]]["questions"][int(row["question"])]["question"])

    with file.open(encoding="utf-8") as labels:
        return [
            {
                "id": f"{file.stem}-{number}",
                "question": question(row),
                "answers": _line_numbers(row["answer"]),
                **{
                    key: pages[row["page"]][key]
                    for key in ("context", "city", "language", "pageId")
                },
            }
            for number, row in enumerate(
                csv.DictReader(labels, delimiter="\t", quoting=csv.QUOTE_NONE)
            )
        ]


if __name__ == "__main__":
    json.dump(_examples(Path(sys.argv[1]), Path(sys.argv[2])), sys.stdout)

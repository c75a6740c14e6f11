"""Prints the figures of the letters' reading: `make letters`."""

import argparse
import os
import subprocess
from collections import Counter
from random import Random
from statistics import median

from benchmarks.letters.printing import InventedLetter, invented_letters, printed
from benchmarks.letters.scoring import figures, quotes
from benchmarks.letters.spoiling import photos
from omos.answering.enclosures import need_of
from omos.answering.interpreter import Interpreter
from omos.domain import Legibility
from omos.letters.cleaning import clean
from omos.letters.marking import mark
from omos.letters.reading import read_page
from omos.settings import Settings
from omos.store.readings import MarkKind
from omos.wiring.answering import build_embedder, build_interpreter


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--letters", choices=("measured", "development"), default="measured")
    parser.add_argument("--seed", default="0")
    parser.add_argument("--blur", type=float, default=1.0, help="times the usual blur")
    arguments = parser.parse_args()
    totals: Counter[str] = Counter()
    ratios: list[float] = []
    settings = Settings()
    interpreter = build_interpreter(settings, build_embedder(settings))
    for number, letter in enumerate(invented_letters(arguments.letters)):
        random = Random(f"{arguments.letters} {arguments.seed} {number}")
        files = photos(printed(letter, random), random, blur=arguments.blur)
        totals.update(_measure(letter, files, interpreter, ratios))
    for name, count in totals.items():
        print(f"{name}: {count:,}")
    print(f"times Tesseract alone: {totals['CPU ms'] / totals['CPU ms of Tesseract alone']:.1f}")
    print(f"times Tesseract alone, on the median page: {median(ratios):.1f}")
    print(f"times Tesseract alone, on the worst page: {max(ratios):.1f}")


def _measure(
    letter: InventedLetter, files: list[bytes], interpreter: Interpreter, ratios: list[float]
) -> dict[str, int]:
    started = _children_ms()
    pages, alone = [], 0
    for photo in files:
        before = _children_ms()
        pages.append(read_page(clean(photo).data, 0))
        between = _children_ms()
        _run_tesseract_alone(photo)
        alone += _children_ms() - between
        ratios.append((between - before) / (_children_ms() - between))
    read = mark(pages)
    need = need_of(read.enclosure, interpreter)
    shown = list(figures(letter, read))
    unsigned = [text for text, is_right, has_sign in shown if not (is_right or has_sign)]
    is_quoted = quotes(read, letter.deadline, MarkKind.DEADLINE, MarkKind.APPOINTMENT)
    if unsigned or not is_quoted:
        print(f"{letter.subject}: deadline quoted: {is_quoted}, changed with no sign: {unsigned}")
    return {
        "letters": 1,
        "deadline sentence quoted": is_quoted,
        "sender quoted": quotes(read, letter.sender, MarkKind.SENDER),
        "subject quoted": quotes(read, letter.subject, MarkKind.SUBJECT),
        "high stakes": letter.is_high_stakes,
        "high stakes missed": letter.is_high_stakes and not read.enclosure.is_high_stakes,
        "high stakes assumed": read.enclosure.is_high_stakes and not letter.is_high_stakes,
        "need found": need is not None and need.id in letter.needs,
        "need mistaken": need is not None and need.id not in letter.needs,
        "dates and sums shown": len(shown),
        "changed, with no sign": len(unsigned),
        "changed, with a sign": sum(has_sign and not is_right for _, is_right, has_sign in shown),
        "right, with a sign": sum(has_sign and is_right for _, is_right, has_sign in shown),
        "pages": len(pages),
        "pages not read": sum(page.legibility is not Legibility.READ for page in pages),
        "CPU ms": _children_ms() - started - alone,
        "CPU ms of Tesseract alone": alone,
    }


def _run_tesseract_alone(photo: bytes) -> None:
    command = ["tesseract", "-", "-", "-l", "deu"]
    one_thread = os.environ | {"OMP_THREAD_LIMIT": "1"}
    subprocess.run(command, input=photo, capture_output=True, check=True, env=one_thread)


def _children_ms() -> int:
    times = os.times()
    return round(1000 * (times.children_user + times.children_system))


if __name__ == "__main__":
    main()

"""Runs the named parts, or all of them, and rewrites their tables in docs/performance.md."""

import argparse
import os
import re
from pathlib import Path

from benchmarks.speed import answers, precision, scale, serving
from benchmarks.speed.workload import Row, Workload

_REPOSITORY = Path(__file__).parents[2]
_DOCUMENT = _REPOSITORY / "docs" / "performance.md"
_PARTS = {
    "answers": answers.measure,
    "precision": precision.measure,
    "scale": scale.measure,
    "process": serving.measure_process,
    "memory": serving.measure_memory,
    "cluster": serving.measure_cluster,
}


def _table(rows: list[Row]) -> str:
    lines = [("what", "measured", "result", "goal"), ("---",) * 4, *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _replace_table(part: str, table: str) -> None:
    old = re.compile(rf"(?<=<!-- bench: {part} -->\n\n)(\|.*\n)+")
    text, count = old.subn(lambda _: table, _DOCUMENT.read_text(encoding="utf-8"))
    if count != 1:
        raise SystemExit(f"{_DOCUMENT} needs one table below <!-- bench: {part} -->.")
    _DOCUMENT.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(_PARTS))
    parts = parser.parse_args().parts or list(_PARTS)
    if unknown := set(parts) - _PARTS.keys():
        parser.error(f"there is no part {min(unknown)}")
    data = Path(os.environ.get("OMOS_SHARED_DIR", _REPOSITORY.parent / "shared"), "data")
    if not data.is_dir():
        parser.error(f"{data} is missing; set OMOS_SHARED_DIR as docs/performance.md describes")
    os.environ["OMOS_TRANSLATORS"] = "none"
    workload = Workload(data)
    for part in parts:
        table = _table(_PARTS[part](workload))
        print(table, flush=True)
        _replace_table(part, table)


main()

"""Runs the named parts, or all of them, and rewrites their tables in docs/figures.md."""

import argparse
import os
import re
from importlib import import_module
from pathlib import Path

_REPOSITORY = Path(__file__).parents[2]
_DOCUMENT = _REPOSITORY / "docs" / "figures.md"
_PARTS = {
    "answers": ("answers", "measure"),
    "precision": ("precision", "measure"),
    "embedding": ("starting", "measure_embedding"),
    "restart": ("starting", "measure_restart"),
    "process": ("serving", "measure_process"),
    "memory": ("serving", "measure_memory"),
    "cluster": ("serving", "measure_cluster"),
    "scale": ("scale", "measure"),
}


def _table(rows: list[tuple[str, ...]], method: str) -> str:
    lines = [("what", f"measured ({method})", "result", "goal"), ("---",) * 4, *rows]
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
    parser.add_argument("--short", action="store_true", help="take fewer samples")
    parser.add_argument(
        "--busy",
        action="store_true",
        help="on a busy machine: count processor time on one thread, and skip what needs the clock",
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - _PARTS.keys():
        parser.error(f"there is no part {min(unknown)}")
    # No setting of the developer's may reach either version, whose settings differ.
    own = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OMOS_")}
    shared = Path(own.get("OMOS_SHARED_DIR", _REPOSITORY.parent / "shared")).absolute()
    if not (shared / "data").is_dir():
        parser.error(f"{shared / 'data'} is missing; set OMOS_SHARED_DIR as {_DOCUMENT} describes")
    os.environ["OMOS_TRANSLATORS"] = "none"
    # The tables name the cores, so the models must have them all.
    os.environ.pop("OMP_NUM_THREADS", None)
    if options.busy:
        os.environ["OMP_NUM_THREADS"] = "1"

    # Only now, as the libraries count their threads when they are imported.
    from benchmarks.speed.workload import Workload

    workload = Workload(shared, is_short=options.short, is_busy=options.busy)
    for part in options.parts or _PARTS:
        module, function = _PARTS[part]
        rows = getattr(import_module(f"benchmarks.speed.{module}"), function)(workload)
        table = _table(rows, workload.method)
        print(table, flush=True)
        _replace_table(part, table)


main()

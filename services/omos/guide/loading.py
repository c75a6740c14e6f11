"""Loads the guides that `--pages` names."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from omos.domain import Guide, InputError, Page
from omos.files import read_json
from omos.guide.documents import DOCUMENT_SUFFIXES, read_documents
from omos.guide.export import read_export

SAMPLE_REGION = "musterstadt"
MAX_FOLDER_ENTRIES = 50_000
MAX_FOLDER_DEPTH = 30

_SAMPLE_FOLDER = Path(__file__).parent / "sample" / SAMPLE_REGION
_SYSTEM_FOLDERS = frozenset({"__macosx", "$recycle.bin", "system volume information", "@eadir"})


def load_guides(paths: Sequence[Path]) -> dict[str, Guide]:
    """The guides in these exports, documents and folders, by region; the sample for no paths."""
    return group_by_region(page for path in paths or [_SAMPLE_FOLDER] for page in _read_path(path))


def group_by_region(pages: Iterable[Page]) -> dict[str, Guide]:
    """Of two pages with one path, the later one stays."""
    regions: dict[str, dict[str, Page]] = {}
    for page in pages:
        regions.setdefault(page.region, {})[page.path] = page
    return {region: Guide(region, by_path) for region, by_path in regions.items()}


def _read_path(path: Path) -> list[Page]:
    if os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, this never raises
        pages = _read_folder(path)
    elif path.suffix.lower() in DOCUMENT_SUFFIXES:
        pages = read_documents(path.parent, [path])
    else:
        pages = read_export(read_json(path), str(path))
    if not any(page.lines for page in pages):
        raise InputError(
            f"{path} holds no page with text; name an Integreat pages.json, "
            "or a folder with such exports or with HTML, Markdown or text files."
        )
    return pages


def _read_folder(folder: Path) -> list[Page]:
    files = _files_below(folder)
    exports = [
        page
        for file in files
        if file.suffix.lower() == ".json"
        for page in read_export(read_json(file), str(file))
    ]
    documents = [file for file in files if file.suffix.lower() in DOCUMENT_SUFFIXES]
    return exports or read_documents(folder, documents)


def _files_below(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if file.is_file())

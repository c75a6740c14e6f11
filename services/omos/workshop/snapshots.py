"""Pages as they were when their questions were written."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, Row, select

from omos.domain import LineKind, Page
from omos.evaluation.gold_pages import german_path
from omos.store.tables.workshop import workshop_pages
from omos.store.upserts import upsert


@dataclass(frozen=True, slots=True, kw_only=True)
class PageSnapshot:
    region: str
    path: str
    # Shared by the page's versions in all languages, which must stay in one split.
    german_path: str
    language: str
    # The title, then one sentence a line.
    lines: tuple[str, ...]
    headings: tuple[int, ...] = ()

    @property
    def title(self) -> str:
        return self.lines[0]

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps([self.path, self.lines]).encode()).hexdigest()

    def text(self, numbers: Iterable[int]) -> str:
        return "\n".join(self.lines[number] for number in numbers)

    def opening(self, characters: int) -> tuple[int, ...]:
        """The numbers of the lines after the title that fit, and at least one."""
        numbers: list[int] = []
        for number, line in enumerate(self.lines[1:], 1):
            characters -= len(line)
            if numbers and characters < 0:
                break
            numbers.append(number)
        return tuple(numbers)


def snapshot_of(page: Page) -> PageSnapshot:
    numbered = enumerate(page.lines, 1)
    return PageSnapshot(
        region=page.region,
        path=page.path,
        german_path=german_path(page),
        language=page.language,
        lines=tuple(map(one_line, (page.title, *(line.text for line in page.lines)))),
        headings=tuple(number for number, line in numbered if line.kind is LineKind.HEADING),
    )


def one_line(text: str) -> str:
    """Without line breaks, and without what no database can store."""
    return " ".join(text.encode(errors="replace").decode().replace("\0", "").split())


def keep_snapshot(db: Connection, page: PageSnapshot) -> int:
    """The snapshot's id; it is stored once."""
    same = select(workshop_pages.c.id).filter_by(region=page.region, digest=page.digest)
    page_id: int | None = db.scalar(same)
    if page_id is None:
        insert = upsert(db, workshop_pages).values(**asdict(page), digest=page.digest)
        db.execute(insert.on_conflict_do_nothing())
        page_id = db.execute(same).scalar_one()
    return page_id


def stored_snapshot(row: Row[*tuple[object, ...]]) -> PageSnapshot:
    return PageSnapshot(
        region=row.region,
        path=row.path,
        german_path=row.german_path,
        language=row.language,
        lines=tuple(row.lines),
        headings=tuple(row.headings),
    )

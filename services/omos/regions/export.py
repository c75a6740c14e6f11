"""All that is stored about a region, as a ZIP file with one JSON file a table."""

import json
import zlib
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from sqlalchemy import Column, Connection, LargeBinary, RowMapping, Table, select

from omos.staff.accounts import Account, list_accounts
from omos.staff.audit import record_action
from omos.store.attachments import ending_of
from omos.store.database import Database, now
from omos.store.region_rows import of_region, region_tables
from omos.store.schema import revision_of
from omos.store.tables.accounts import accounts

LEFT_OUT = {
    "jobs": "Work in progress. Its messages are in messages.json.",
    "guide_vectors": "Numbers for the search, which are made from the guide.",
    "guide_paths": "Where the operator's files lie.",
    "mail_requests.address": "No member of staff gets to see a newcomer's address.",
}

# A column with one of these words in its name may open something.
_SECRET_WORDS = frozenset({"hash", "hashes", "password", "secret", "token", "key", "code", "totp"})
_NO_SECRETS = frozenset({"decisions.key"})
# Columns of bytes become files of their own, by default with the ending .bin.
_ENDINGS = {"region_papers.logo": ".png", "guides.content": ".json"}
_PACKED = frozenset({"guides.content"})
_BATCH_ROWS = 200


def export_region(database: Database, admin: Account | None, region: str, file: IO[bytes]) -> None:
    """It shows one moment, however busy the region is."""
    with database.writing() as db:
        record_action(db, admin.id if admin else None, "region_exported", region=region)
    with database.snapshot() as db, ZipFile(file, "w", ZIP_DEFLATED) as archive:
        counts = {"accounts": _write_rows(archive, "accounts", _team(db, admin, region))}
        tables = [table for table in region_tables() if table.name not in LEFT_OUT]
        for table in tables:
            counts[table.name] = _write_table(db, archive, table, region)
        withheld = (c for table in (accounts, *tables) for c in table.c if _is_secret(c))
        contents = {
            "region": region,
            "exported_at": now(db).isoformat(),
            "schema": revision_of(db),
            "rows": counts,
            "left_out": {str(column): "A secret." for column in withheld} | LEFT_OUT,
        }
        archive.writestr("contents.json", json.dumps(contents, ensure_ascii=False, indent=2))


def _team(db: Connection, admin: Account | None, region: str) -> Iterator[dict[str, Any]]:
    """Of an account that the admin does not manage, only what a case's page shows too."""
    for member in list_accounts(db):
        if admin and not admin.may_administer(member.regions):
            query = select(accounts.c.id, accounts.c.name)
        else:
            query = select(*_shown(accounts))
        if member.serves(region):
            yield dict(db.execute(query.filter_by(id=member.id)).mappings().one())


def _write_table(db: Connection, archive: ZipFile, table: Table, region: str) -> int:
    shown = _shown(table)
    binary = [column for column in shown if isinstance(column.type, LargeBinary)]
    query = select(*shown).where(of_region(table, region)).order_by(*table.primary_key)
    rows = db.execute(query.execution_options(yield_per=1 if binary else _BATCH_ROWS)).mappings()
    if not binary:
        return _write_rows(archive, table.name, map(dict, rows))
    # An archive is written one file at a time, so the rows wait for the files that they name.
    listed = [
        dict(row) | {c.name: _write_file(archive, c, number, row) for c in binary}
        for number, row in enumerate(rows, 1)
    ]
    return _write_rows(archive, table.name, listed)


def _write_file(archive: ZipFile, column: Column[Any], number: int, row: RowMapping) -> str | None:
    if (content := row[column.name]) is None:
        return None
    ending = ending_of(row["media_type"]) if "media_type" in row else _ENDINGS.get(str(column))
    name = f"{column.table.name}/{number}-{column.name}{ending or '.bin'}"
    archive.writestr(name, zlib.decompress(content) if str(column) in _PACKED else content)
    return name


def _write_rows(archive: ZipFile, name: str, rows: Iterable[Mapping[str, Any]]) -> int:
    """One row a line, so that neither writing nor reading needs them all in memory."""
    count = 0
    with archive.open(f"{name}.json", "w", force_zip64=True) as file:
        file.write(b"[")
        for count, row in enumerate(rows, 1):
            line = json.dumps(row, ensure_ascii=False, default=_as_text)
            file.write(f"{',' if count > 1 else ''}\n{line}".encode(errors="backslashreplace"))
        file.write(b"\n]\n")
    return count


def _shown(table: Table) -> list[Column[Any]]:
    return [each for each in table.c if not _is_secret(each) and str(each) not in LEFT_OUT]


def _is_secret(column: Column[Any]) -> bool:
    return str(column) not in _NO_SECRETS and not _SECRET_WORDS.isdisjoint(column.name.split("_"))


def _as_text(value: object) -> str:
    return value.isoformat() if isinstance(value, date) else str(value)

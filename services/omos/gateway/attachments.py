"""Serves a conversation's files, in a way that no browser takes for a page."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from urllib.parse import quote
from zipfile import ZipFile

from fastapi import Response
from sqlalchemy import Connection

from omos.chat.uploads import FILE_SECONDS
from omos.deadlines import own_deadline
from omos.store.attachments import JPEG, Attachment, page_part, read_part, sent_file
from omos.store.database import Database

# With the headers of every response, which forbid guessing the type and keeping a copy.
_INERT = {
    "Content-Security-Policy": "sandbox; default-src 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def file_response(db: Connection, conversation_id: int, attachment_id: int) -> Response:
    """The caller has checked that whoever asks may read this conversation."""
    file = sent_file(db, conversation_id, attachment_id)
    disposition = f"attachment; filename*=UTF-8''{quote(file.file_name, safe='')}"
    headers = _INERT | {"Content-Disposition": disposition}
    return Response(read_part(db, file, file.file_part), 200, headers, file.media_type)


def picture_response(
    db: Connection, conversation_id: int, attachment_id: int, page: int, *, small: bool = False
) -> Response:
    file = sent_file(db, conversation_id, attachment_id)
    return Response(read_part(db, file, page_part(page, small=small)), 200, _INERT, JPEG)


class _Pipe(BytesIO):
    """Tells ZipFile that it cannot go back to what has been taken out."""

    def tell(self) -> int:
        raise OSError

    def take(self) -> bytes:
        written = self.getvalue()
        self.seek(0)
        self.truncate()
        return written


def zipped_chat(database: Database, text: str, files: Sequence[Attachment]) -> Iterator[bytes]:
    """With one file in memory at a time, and no connection held while the client reads."""
    pipe = _Pipe()
    with ZipFile(pipe, "w") as archive:
        archive.writestr("chat.txt", text)
        for number, file in enumerate(files, 1):
            with own_deadline(FILE_SECONDS), database.reading() as db:
                content = read_part(db, file, file.file_part)
            archive.writestr(f"{number:02}-{file.file_name}", content)
            yield pipe.take()
    yield pipe.take()

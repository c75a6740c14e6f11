"""Scripts, styles and images that browsers may keep for good."""

import hashlib
import mimetypes
from functools import cached_property
from pathlib import Path

from fastapi import FastAPI, Response
from starlette.middleware.gzip import GZipMiddleware
from starlette.staticfiles import StaticFiles
from starlette.types import Scope


class StaticFolder(StaticFiles):
    """Addresses hold a digest of the whole folder, so modules can import each other by name.

    Mount it on the outermost app, or on the one that is itself mounted at `app_prefix`.
    """

    def __init__(self, folder: Path, prefix: str, *, app_prefix: str = "") -> None:
        super().__init__(directory=folder, check_dir=False)
        self._folder = folder
        self._prefix = prefix
        self._app_prefix = app_prefix

    def mount_on(self, app: FastAPI) -> None:
        # Some machines' own table calls scripts plain text, which browsers refuse to run.
        mimetypes.add_type("text/javascript", ".js")
        app.mount(f"{self._prefix}/{{version}}", GZipMiddleware(self))

    def url(self, name: str) -> str:
        if name not in self.names:
            raise FileNotFoundError(self._folder / name)
        return f"{self._app_prefix}{self._prefix}/{self._version}/{name}"

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # During an update, an old server must not have its file kept under the new address.
        if scope["path_params"]["version"] == self._version:
            response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
        return response

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(sorted(path.name for path in self._folder.iterdir() if path.is_file()))

    @cached_property
    def _version(self) -> str:
        contents = b"\0".join((self._folder / name).read_bytes() for name in self.names)
        return hashlib.sha256(contents).hexdigest()[:10]

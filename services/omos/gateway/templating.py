"""What the web pages share: escaped and translated templates, and static files."""

import gzip
import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from babel.support import Translations
from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from omos import languages
from omos.catalogues import SOURCE_LANGUAGE, catalogue, catalogue_languages
from omos.store.database import NotFoundError

# The system's own table is not asked: on some machines it calls scripts plain text.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class Templates:
    """A folder of templates. Values are escaped, and a misspelt name is an error.

    `_("Hello %(name)s", name=...)`, `ngettext` and `{% trans %}` look a text up in each of the
    gettext `domains`. Every template is given `language` and `direction`.
    """

    def __init__(
        self,
        folder: Path,
        *domains: str,
        shared: Mapping[str, object] | None = None,
        filters: Mapping[str, Callable[..., object]] | None = None,
    ) -> None:
        self._folder = folder
        self._domains = domains
        self._shared = shared or {}
        self._filters = filters or {}
        self._environment = cache(self._build_environment)

    def interface_language(self, wanted: str) -> str:
        """The wanted language if the first domain has a catalogue for it, or else English."""
        base = languages.base(wanted)
        return base if base in catalogue_languages(self._domains[0]) else SOURCE_LANGUAGE

    def render(self, name: str, language: str, /, **context: object) -> str:
        environment = self._environment(self.interface_language(language))
        return environment.get_template(name).render(context)

    def page(
        self, name: str, language: str, /, *, status_code: int = 200, **context: object
    ) -> HTMLResponse:
        return HTMLResponse(self.render(name, language, **context), status_code)

    def _build_environment(self, language: str) -> Environment:
        environment = Environment(
            loader=FileSystemLoader(self._folder),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            extensions=["jinja2.ext.i18n"],
        )
        environment.policies["ext.i18n.trimmed"] = True
        environment.install_gettext_translations(  # type: ignore[attr-defined]  # Added by i18n.
            self._translations(language), newstyle=True
        )
        direction = "rtl" if languages.is_right_to_left(language) else "ltr"
        environment.globals.update(self._shared, language=language, direction=direction)
        environment.filters.update(self._filters)
        return environment

    def _translations(self, language: str) -> Translations:
        merged = Translations()
        for domain in reversed(self._domains):
            if isinstance(texts := catalogue(domain, language), Translations):
                merged.merge(texts)
                merged.plural = texts.plural
        return merged


@dataclass(frozen=True, slots=True)
class _File:
    content: bytes
    compressed: bytes
    media_type: str


class StaticFolder:
    """Scripts, styles and SVG images that browsers may keep for good.

    Their addresses hold a digest of the whole folder, so modules can import each other by name.
    Include `router` in the outermost app, or in the one mounted at `mounted_at`.
    """

    def __init__(self, folder: Path, prefix: str, *, mounted_at: str = "") -> None:
        self._folder = folder
        self._public_prefix = mounted_at + prefix
        self.router = APIRouter(prefix=prefix, include_in_schema=False)
        self.router.add_api_route("/{version}/{name}", self._serve, name="static_file")

    def url(self, name: str) -> str:
        if name not in self._files:
            raise FileNotFoundError(self._folder / name)
        return f"{self._public_prefix}/{self._version}/{name}"

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._files)

    @cached_property
    def _files(self) -> dict[str, _File]:
        files = {}
        for path in sorted(self._folder.iterdir()):
            if media_type := _MEDIA_TYPES.get(path.suffix):
                content = path.read_bytes()
                files[path.name] = _File(content, gzip.compress(content, mtime=0), media_type)
        return files

    @cached_property
    def _version(self) -> str:
        contents = b"\0".join(file.content for file in self._files.values())
        return hashlib.sha256(contents).hexdigest()[:10]

    async def _serve(self, version: str, name: str, request: Request) -> Response:
        if (file := self._files.get(name)) is None:
            raise NotFoundError("There is no such file; reload the page.")
        headers = {"Vary": "Accept-Encoding"}
        # During an update, an old server must not have its file kept under the new address.
        if version == self._version:
            headers["Cache-Control"] = "public, max-age=31536000, immutable"
        if not accepts_gzip(request):
            return Response(file.content, headers=headers, media_type=file.media_type)
        headers["Content-Encoding"] = "gzip"
        return Response(file.compressed, headers=headers, media_type=file.media_type)


def accepts_gzip(request: Request) -> bool:
    return "gzip" in request.headers.get("Accept-Encoding", "")

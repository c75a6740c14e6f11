"""Settings of the translator."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field, HttpUrl
from pydantic_settings import NoDecode

from omos.settings.keys import ServiceKey

BackendName = Literal["deepl", "libretranslate", "llm", "local"]


def _listed(value: object) -> object:
    if isinstance(value, str):
        value = [name.strip("[]\"'") for name in value.lower().replace(",", " ").split()]
    return [] if value == ["none"] else value


BackendNames = Annotated[tuple[BackendName, ...], BeforeValidator(_listed)]


class TranslationSettings(BaseModel):
    # None stands for DeepL and LibreTranslate if they are configured, then the local model.
    translators: Annotated[BackendNames | None, NoDecode] = None
    translators_by_language: dict[str, BackendNames] = Field(default_factory=dict)
    translation_model: str = "facebook/m2m100_418M"
    translation_timeout_seconds: float = Field(default=10, gt=0, le=3600)
    deepl_key: ServiceKey | None = None
    deepl_url: HttpUrl | None = None
    libretranslate_url: HttpUrl | None = None
    libretranslate_key: ServiceKey | None = None

    @property
    def translator_order(self) -> list[BackendName]:
        if self.translators is not None:
            return list(dict.fromkeys(self.translators))
        # An LLM server may have been named for the workshop alone, which sends no newcomer's words.
        configured: dict[BackendName, object] = {
            "deepl": self.deepl_key,
            "libretranslate": self.libretranslate_url,
            "local": self.translation_model,
        }
        return [name for name, setting in configured.items() if setting]

    @property
    def translators_in_use(self) -> list[BackendName]:
        chains = (self.translator_order, *self.translators_by_language.values())
        return list(dict.fromkeys(name for chain in chains for name in chain))

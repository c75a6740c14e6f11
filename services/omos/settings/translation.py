"""Settings of the translator. The back ends' names are those in `translator/backends.py`."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field, HttpUrl
from pydantic_settings import NoDecode

from omos.settings.keys import ServiceKey


def _listed(value: object) -> object:
    if isinstance(value, str):
        value = [name.strip("[]\"'") for name in value.lower().replace(",", " ").split()]
    return [] if value == ["none"] else value


BackendNames = Annotated[tuple[str, ...], BeforeValidator(_listed)]


class TranslationSettings(BaseModel):
    """Translation."""

    translators: Annotated[BackendNames | None, NoDecode] = None
    """The translators in order, such as `llm,local`, or `none`. By default, `deepl` and
    `libretranslate` if they are configured, and then `local`."""
    translators_by_language: dict[str, BackendNames] = Field(default_factory=dict)
    """Another order for single languages, such as `{"ti": ["llm"], "so": []}`. It applies even with
    `none`, and the target language's entry goes before the source's."""
    translation_model: str = "facebook/m2m100_418M"
    """The local model: a name on Hugging Face, or a folder, of the M2M100, Marian or T5 family.
    Weights in several files need a folder, and T5 needs its `spiece.model`."""
    translation_timeout_seconds: float = Field(default=10, gt=0, le=3600)
    """A translator gets this long, and as long again for each 1,000 characters, up to three times
    in all. All translators together get four times."""
    deepl_key: ServiceKey | None = None
    """Switches DeepL on. Free keys end in `:fx`."""
    deepl_url: HttpUrl | None = None
    """Another host for DeepL, such as a proxy."""
    deepl_free_key_for_messages: bool = False
    """Accepts that people's messages are sent with a free key, although DeepL may keep them."""
    libretranslate_url: HttpUrl | None = None
    """Switches LibreTranslate on."""
    libretranslate_key: ServiceKey | None = None
    """Its API key, if it wants one."""

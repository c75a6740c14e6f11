"""Settings from `OMOS_*` environment variables, then the TOML file named by `OMOS_CONFIG`."""

import os
import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError, field_validator
from pydantic_settings import (
    BaseSettings,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from omos.domain import InputError
from omos.files import read_text
from omos.settings.answering import AnsweringSettings
from omos.settings.chat_page import ChatPageSettings
from omos.settings.cluster import ClusterSettings
from omos.settings.environment import Environment, remedy
from omos.settings.evaluation import EvaluationSettings
from omos.settings.guides import GuideSettings
from omos.settings.llm import LlmSettings
from omos.settings.monitoring import MonitoringSettings
from omos.settings.notifications import NotificationSettings
from omos.settings.server import ServingSettings
from omos.settings.translation import TranslationSettings
from omos.settings.workshop import WorkshopSettings


class Settings(
    BaseSettings,
    AnsweringSettings,
    ChatPageSettings,
    ClusterSettings,
    EvaluationSettings,
    GuideSettings,
    LlmSettings,
    MonitoringSettings,
    NotificationSettings,
    ServingSettings,
    TranslationSettings,
    WorkshopSettings,
):
    model_config = SettingsConfigDict(env_prefix="OMOS_", env_ignore_empty=True, frozen=True)

    @field_validator("llm_api", "log_level", "mode", "reader", "smtp_security", mode="before")
    @classmethod
    def _choice_however_typed(cls, value: object) -> object:
        return value.strip().lower() if isinstance(value, str) else value

    @field_validator("*")
    @classmethod
    def _with_home_folder(cls, value: object) -> object:
        # No shell reads the file, so "~/omos" would become a folder named "~".
        return Path(os.path.expanduser(value)) if isinstance(value, Path) else value  # noqa: PTH111

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # The file's values arrive as arguments, and the environment outranks them.
        return Environment(settings_cls), init_settings


def load_settings(**flags: object) -> Settings:
    """Read the settings; command-line flags that are not None outrank everything."""
    file = os.environ.get("OMOS_CONFIG")
    from_file = _file_values(Path(file)) if file else {}
    try:
        settings = Settings(**from_file)
    except ValidationError as error:
        first = error.errors()[0]
        key = str(first["loc"][0]) if first["loc"] else ""
        name = f"OMOS_{key}".upper() if key else "combination"
        if key in from_file and not os.environ.get(name):
            name = f"{key} in {file}"
        problem = f"{first['msg'].removeprefix('Value error, ')}."
        if first["type"] == "extra_forbidden":
            problem = f"there is no such setting; {remedy(key, Settings.model_fields)}"
        raise InputError(f"Correct the setting {name}: {problem}") from error
    except SettingsError as error:
        raise InputError(f"Write lists and tables in settings as JSON: {error}.") from error
    return settings.model_copy(update={k: v for k, v in flags.items() if v is not None})


def _file_values(file: Path) -> dict[str, Any]:
    # Lines that were copied from a web page bring no-break spaces along.
    text = read_text(file, allow_empty=True).replace("\xa0", " ")
    try:
        values = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"Correct the settings file {file}: {error}.") from error
    # The docs name each setting as a variable, and that is how people copy it.
    return {key.lower().removeprefix("omos_"): value for key, value in values.items()}

"""Settings from `OMOS_*` environment variables, then the TOML file named by `OMOS_CONFIG`."""

import os
import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError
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
from omos.settings.evaluation import EvaluationSettings
from omos.settings.guides import GuideSettings
from omos.settings.llm import LlmSettings
from omos.settings.monitoring import MonitoringSettings
from omos.settings.notifications import NotificationSettings
from omos.settings.serving import ServingSettings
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
        return env_settings, init_settings


def load_settings(**flags: object) -> Settings:
    """Read the settings; command-line flags that are not None outrank everything."""
    try:
        settings = Settings(**_file_values())
    except ValidationError as error:
        first = error.errors()[0]
        name = f"OMOS_{first['loc'][0]}".upper() if first["loc"] else "combination"
        problem = "there is no such setting" if first["type"] == "extra_forbidden" else first["msg"]
        raise InputError(f"Correct the setting {name}: {problem}.") from error
    except SettingsError as error:
        raise InputError(f"Write lists and tables in settings as JSON: {error}.") from error
    return settings.model_copy(update={k: v for k, v in flags.items() if v is not None})


def _file_values() -> dict[str, Any]:
    name = os.environ.get("OMOS_CONFIG")
    if not name:
        return {}
    try:
        return tomllib.loads(read_text(Path(name), allow_empty=True))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"Correct the settings file {name}: {error}.") from error

"""The `OMOS_*` variables. A misspelt one is refused, since its setting would keep the default."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches

from pydantic_settings import EnvSettingsSource

from omos.domain import InputError

# The settings file, and the folder with the tests' data.
_NO_SETTINGS = ("config", "shared_dir")


class Environment(EnvSettingsSource):
    def _load_env_vars(self) -> Mapping[str, str | None]:
        known = [*self.settings_cls.model_fields, *_NO_SETTINGS]
        variables = {}
        for variable, value in super()._load_env_vars().items():
            name = variable.removeprefix("omos_")
            # Kubernetes describes a Service called omos-smtp in OMOS_SMTP_PORT and its like.
            if name == variable or not value or value.startswith("tcp://"):
                continue
            if name in known:
                variables[variable] = value
            elif "_service_" not in variable and "_port_" not in variable:
                raise InputError(f"{variable.upper()} is no setting; {remedy(name, known)}")
        return variables


def remedy(name: str, known: Collection[str]) -> str:
    (nearest,) = get_close_matches(name, known, n=1, cutoff=0)
    return f"remove it, or did you mean OMOS_{nearest.upper()}?"

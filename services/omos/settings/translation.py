"""Settings of the translator."""

from pydantic import BaseModel


class TranslationSettings(BaseModel):
    pass

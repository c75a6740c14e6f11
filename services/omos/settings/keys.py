"""The type of a key for another service."""

from typing import Annotated

from pydantic import AfterValidator, SecretStr


def _fit_for_a_header(key: SecretStr) -> SecretStr:
    # A key that was read from a file often ends in a line break.
    text = key.get_secret_value().strip()
    if not (text and text.isascii() and text.isprintable()):
        raise ValueError("a key consists of printable ASCII characters; copy it again")
    return SecretStr(text)


ServiceKey = Annotated[SecretStr, AfterValidator(_fit_for_a_header)]

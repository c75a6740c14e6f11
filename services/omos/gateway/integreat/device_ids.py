"""The app's device id, which is all that stands between a stranger and a conversation."""

import re
from itertools import pairwise

from omos.domain import InputError

_UUID_4 = re.compile(r"[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}", re.ASCII)
# Fewer than one random id in a million fails these two.
_FEWEST_DIFFERENT_DIGITS = 8
_MOST_COUNTING_STEPS = 17


def device_token(region: str, device_id: str) -> str:
    """The token under which the device's conversation is stored. A made-up id is refused."""
    device_id = device_id.lower()
    if not _UUID_4.fullmatch(device_id) or _is_patterned(device_id):
        raise InputError("This device id could be guessed; use a random UUID of version 4.")
    return f"integreat:{region}:{device_id}"


def _is_patterned(uuid: str) -> bool:
    digits = [int(digit, 16) for digit in uuid.replace("-", "")]
    counting_steps = sum(second - first in (0, 1) for first, second in pairwise(digits))
    return len(set(digits)) < _FEWEST_DIFFERENT_DIGITS or counting_steps > _MOST_COUNTING_STEPS

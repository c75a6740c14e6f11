"""The few addresses that take a file, and how large it may be."""

import re

from omos.letters.admission import MAX_BYTES
from omos.materials.uploads import MAX_UPLOAD_BYTES
from omos.regions.logos import MAX_LOGO_BYTES

# Its route receives the body itself, once it knows who sends it.
STREAMED = re.compile(r"/api/v1/conversation/uploads/[^/]+")

_LIMITS = {
    STREAMED: MAX_BYTES,
    re.compile(r"/api/v3/[^/]+/[^/]+/chat/[^/]+/?"): MAX_BYTES,
    re.compile(r"/inbox/cases/\d+/uploads"): MAX_BYTES,
    re.compile(r"/inbox/regions/[^/]+/papers/logo"): MAX_LOGO_BYTES,
    re.compile(r"/inbox/material(?:/\d+/file)?"): MAX_UPLOAD_BYTES,
}


def upload_bytes(path: str) -> int:
    """The size of the largest file that this address takes; 0 if it takes none."""
    return next((limit for pattern, limit in _LIMITS.items() if pattern.fullmatch(path)), 0)

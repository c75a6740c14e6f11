"""A form on its way in: it takes effect once, and only on what its page showed."""

import hmac
from base64 import urlsafe_b64encode
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Annotated

from fastapi import Depends, Request
from sqlalchemy import Connection

from omos.domain import OmosError
from omos.gateway.inbox.cookies import VISIT_COOKIE
from omos.gateway.inbox.versions import Edit, Fields, OutdatedFormError, version_of
from omos.store.rate_limits import RateLimit, RateLimitedError
from omos.store.tokens import new_token, token_hash

# Longer than a sign-in lasts.
_ONCE = RateLimit("form", 1, timedelta(days=1), counts_tokens=True)


@dataclass(frozen=True, slots=True)
class Submission:
    # The same when the form is sent again, and secret. A link made of it can thus be shown
    # again without being stored.
    token: str = field(repr=False)
    # Empty where the form replaces nothing.
    version: str

    @property
    def key(self) -> str:
        return token_hash(f"key:{self.token}")

    def is_new(self, db: Connection) -> bool:
        """Ask first in the transaction that makes the change; a refusal then spends nothing."""
        try:
            _ONCE.spend(db, self.key)
        except RateLimitedError:
            return False
        return True

    def check_version(self, saved: Fields) -> None:
        """Hold a lock on what is saved, until the transaction ends."""
        if self.version and self.version != version_of(saved):
            raise OutdatedFormError(saved, self.version)

    def refused(self, error: OmosError, typed: Fields) -> Edit:
        """The form to show again. Only one that shows the newer work gets its version."""
        if isinstance(error, OutdatedFormError):
            return error.merged_with(typed)
        return Edit(typed, self.version)


async def _submission(request: Request) -> Submission:
    form = await request.form()
    # With changed words it is another submission. A draft's version moves on by itself.
    content = sorted((name, str(text)) for name, text in form.multi_items() if name != "version")
    identity = ascii((form.get("form_id") or new_token(), request.url.path, content))
    visit = request.cookies.get(VISIT_COOKIE, "").encode(errors="replace")
    digest = hmac.digest(visit, identity.encode(), "sha256")
    return Submission(urlsafe_b64encode(digest).decode().rstrip("="), str(form.get("version", "")))


TheSubmission = Annotated[Submission, Depends(_submission)]

"""The inbox's cookies. No script can read them, and the chat never receives them."""

from datetime import timedelta

from fastapi import Request, Response

ROOT = "/inbox/"

# The sign-in's token or, before signing in, a random value that only anchors the form token.
VISIT_COOKIE = "omos_visit"
# Shows that this browser has signed in before, so that strangers' guesses do not shut it out.
MARK_COOKIE = "omos_known"
LANGUAGE_COOKIE = "omos_language"
# A confirmation, carried across one redirect.
NOTICE_COOKIE = "omos_notice"


def set_cookie(
    request: Request, response: Response, name: str, value: str, lifetime: timedelta | None = None
) -> None:
    """Without a lifetime the cookie ends with the browser's session."""
    public_url = request.app.state.backend.settings.public_url
    response.set_cookie(
        name,
        value,
        max_age=None if lifetime is None else int(lifetime.total_seconds()),
        path=ROOT,
        secure="https" in {request.url.scheme, public_url and public_url.scheme},
        httponly=True,
        # With "strict", the link in a notification would always lead to the sign-in page.
        samesite="lax",
    )


def drop_cookie(request: Request, response: Response, name: str) -> None:
    set_cookie(request, response, name, "", timedelta(0))

"""Settings of the newcomer's page."""

from pydantic import BaseModel, HttpUrl


class ChatPageSettings(BaseModel):
    """The chat page."""

    quick_exit_url: HttpUrl = HttpUrl("https://www.wetter.com/")
    """Where the quick exit leads: a page that nobody wonders about. It is requested only then, with
    no referrer."""

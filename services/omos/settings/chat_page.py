"""Settings of the newcomer's page."""

from pydantic import BaseModel, HttpUrl


class ChatPageSettings(BaseModel):
    # A page that nobody wonders about. It is requested only when the button is pressed.
    quick_exit_url: HttpUrl = HttpUrl("https://www.wetter.com/")

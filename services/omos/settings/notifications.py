"""Settings of the ways by which counselors learn of a case."""

from typing import Annotated, Literal, Self

from pydantic import Field, HttpUrl, SecretStr, StringConstraints, model_validator

from omos.settings.keys import ServiceKey
from omos.settings.server import ServingSettings

# Narrower than the standard, so that an address is always one plain token in a mail's header.
MailAddress = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True,
        max_length=254,
        pattern=r"^[A-Za-z0-9_%+'-]+(\.[A-Za-z0-9_%+'-]+)*@[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*$",
    ),
]


class NotificationSettings(ServingSettings):
    """Mail and webhook."""

    smtp_host: str | None = None
    """The mail server. It needs `OMOS_MAIL_FROM` and `OMOS_PUBLIC_URL`."""
    smtp_port: int = Field(default=587, ge=1, le=65_535)
    """Usually 465 with `tls`."""
    smtp_security: Literal["starttls", "tls", "none"] = "starttls"
    """How the connection is encrypted. Certificates are checked."""
    smtp_user: str | None = None
    """The user name, if the mail server wants a sign-in."""
    smtp_password: SecretStr | None = None
    """That user's password."""
    mail_from: MailAddress | None = None
    """The sender's address. Newcomers' mails show it, so choose a neutral one."""
    webhook_url: HttpUrl | None = None
    """The webhook's address, which all regions share."""
    webhook_secret: ServiceKey | None = None
    """The key that signs the webhook's calls."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.smtp_host and not self.mail_from:
            raise ValueError("OMOS_SMTP_HOST needs OMOS_MAIL_FROM, the sender's address")
        if bool(self.smtp_user) != bool(self.smtp_password):
            raise ValueError("give both OMOS_SMTP_USER and OMOS_SMTP_PASSWORD, or neither")
        if self.webhook_url and not self.webhook_secret:
            raise ValueError("OMOS_WEBHOOK_URL needs OMOS_WEBHOOK_SECRET, to sign the calls")
        if (self.smtp_host or self.webhook_url) and not self.public_url:
            raise ValueError("notifications need OMOS_PUBLIC_URL, for their links")
        return self

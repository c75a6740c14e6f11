"""What is offered where no section is sure enough to quote."""

from collections.abc import Sequence

from omos.answering.judge import Finding
from omos.domain import Choice
from omos.guide.audiences import status_title, statuses_named
from omos.needs.catalogue import catalogue

MOST_CHOICES = 4

Judged = Sequence[tuple[float, Finding]]


def choices_among(
    judged: Judged, least: float, language: str, *, by_status: bool = False
) -> tuple[Choice, ...]:
    """One for each page that may well help, or for each status that it tells apart."""
    choices: dict[object, Choice] = {}
    for chance, finding in judged:
        if chance < least / (2 if choices else 1):
            break
        page, proposal = finding.candidate.page, finding.proposal
        status = _status(finding, language) if by_status or proposal.audience else ""
        key = page.path, status
        taken = {choice.label for choice in choices.values()}
        label = next(
            (each for each in _labels(finding, status, language) if each not in taken), None
        )
        if label and key not in choices:
            choices[key] = Choice(
                label=label,
                path=page.path,
                url=finding.page.url,
                need=proposal.need,
                section=proposal.section,
            )
    return tuple(choices.values())[:MOST_CHOICES]


def _labels(finding: Finding, status: str, language: str) -> list[str]:
    """The page's own title if the asker can read it; else the need's, which they can."""
    page = finding.page
    own = page.keywords if page.is_reviewed else page.title
    need = catalogue().get(finding.proposal.need or "")
    if need is None or page.language == language or finding.candidate.translation:
        is_told = not status or statuses_named(finding.candidate.page.title)
        return [own if is_told else f"{own} ({status})"]
    title = need.title(language)
    if finding.proposal.is_elsewhere:
        return [f"{title}: {own}"]
    return [f"{title} ({status})"] if status else [title, f"{title}: {own}"]


def _status(finding: Finding, language: str) -> str:
    """Empty unless the section is for one status, or for two."""
    named = [status_title(status, language) for status in sorted(finding.statuses)]
    return " / ".join(named) if len(named) <= 2 else ""

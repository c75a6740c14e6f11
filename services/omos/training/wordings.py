"""The model-written wordings of each need, and of messages that have none.

A file `wordings/TOPIC.txt` has `language|facet|groups|text` lines below `# NEED`. `groups` are
those that the message states, such as `eu` or `child`. A heading such as `# eviction: high_stakes`
gives triage's verdict. `none.txt` has the messages that are no need.
"""

from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from omos.domain import InputError
from omos.files import read_text
from omos.guide.audiences import Group, statuses
from omos.needs.catalogue import Facet
from omos.triage.verdict import Intent

_HELD_OUT_ONE_IN = 12


@dataclass(frozen=True, slots=True, kw_only=True)
class LabelledMessage:
    text: str
    language: str
    # A need's id, a `NoNeed`, or `vague TOPIC`. None where nobody has said.
    label: str | None
    # What triage should make of it. None where that is unsure, or nobody has said.
    intent: Intent | None = None
    facet: Facet | None = None
    groups: tuple[Group, ...] = ()
    # Finer than its need, so that only the page it was written for is known to answer or not.
    is_for_one_page: bool = False

    @property
    def status(self) -> Group | None:
        return next((group for group in self.groups if group in statuses()), None)

    @property
    def is_held_out(self) -> bool:
        """No network learns from these; the weighings and thresholds are fitted on them."""
        return crc32(self.text.encode()) % _HELD_OUT_ONE_IN == 0


def read_wordings(folder: Path) -> list[LabelledMessage]:
    """Each file has `language|facet|groups|text` lines, below `# label` or `# label: intent`."""
    messages = []
    for file in sorted(folder.glob("*.txt")):
        heading = ""
        for number, line in enumerate(read_text(file).splitlines(), 1):
            if line.startswith("#"):
                heading = line[1:].strip()
            elif line.strip():
                try:
                    messages.append(_message(line, heading))
                except ValueError as error:
                    raise InputError(f"Correct line {number} of {file}: {error}.") from error
    return messages


def listed_groups(text: str) -> tuple[Group, ...]:
    return () if text == "-" else tuple(map(Group, text.split(",")))


def _message(line: str, heading: str) -> LabelledMessage:
    label, _, intent = heading.partition(": ")
    language, facet, groups, text = line.split("|")
    return LabelledMessage(
        text=text.strip(),
        language=language,
        label=label or None,
        intent=None if intent == "unsure" else Intent(intent or Intent.QUESTION),
        facet=None if facet == "-" else Facet(facet),
        groups=listed_groups(groups),
    )

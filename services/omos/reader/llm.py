"""Readers that ask an LLM. Only line numbers and a yes or no are ever taken from its replies.

A garbled reply, or one that names a missing line, is no answer. A fault of the server is a failure
of the stage, and never "no answer". An LLM gives no probability, so all its answers have the same
confidence.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, replace
from typing import TypeVar

from omos.domain import Mode
from omos.inference.llm import Completion, Llm, Turn
from omos.reader import llm_prompts as prompts
from omos.reader.ports import Document, Reader, ReaderError, Reading
from omos.remote import RemoteError

Item = TypeVar("Item")

_PARALLEL_PAGES = 8
# Lets a condition be seen with its rule where a window ends between them.
_OVERLAP_LINES = 2


@dataclass(frozen=True, slots=True)
class LlmReader:
    """Balanced mode takes the lines as selected; cautious mode also asks whether they answer."""

    llm: Llm
    with_examples: bool
    page_characters: int
    reply_tokens: int

    @property
    def version(self) -> str:
        shots = "five-shot" if self.with_examples else "zero-shot"
        sizes = f"{self.page_characters}-{self.reply_tokens}"
        return f"llm/{self.llm.model}/{shots}/{sizes}/p{prompts.PROMPT_VERSION}"

    def read(self, question: str, documents: Sequence[Document], mode: Mode) -> list[Reading]:
        return _side_by_side(lambda document: self._read(question, document, mode), documents)

    def answers(self, question: str, document: Document) -> bool:
        """Put the explicit question whether the text answers; anything but a yes is a no."""
        return any(
            self._confirms(question, [document[index] for index in window])
            for window in _windows(document, self.page_characters)
        )

    def _read(self, question: str, document: Document, mode: Mode) -> Reading:
        selected: set[int] = set()
        for window in _windows(document, self.page_characters):
            lines = [document[index] for index in window]
            chosen = self._select(question, lines)
            if chosen and (mode is Mode.BALANCED or self._confirms(question, lines)):
                selected.update(window[index] for index in chosen)
        return Reading(
            selected=tuple(sorted(selected)),
            confidence=float(bool(selected)),
            scores=tuple(float(index in selected) for index in range(len(document))),
        )

    def _select(self, question: str, lines: Sequence[str]) -> list[int]:
        prompt = prompts.selection_prompt(question, lines, with_examples=self.with_examples)
        # The extra tokens leave room to name every line.
        reply = self._ask(prompt, self.reply_tokens + 4 * len(lines))
        if reply.cut_off and "]" not in reply.text:
            return []
        chosen = prompts.parse_selection(reply.text, len(lines))
        # The title alone answers nothing; it is how a reply begins that copies out the page.
        return [] if chosen == [0] else chosen

    def _confirms(self, question: str, lines: Sequence[str]) -> bool:
        reply = self._ask(prompts.answerability_prompt(question, lines), self.reply_tokens)
        return prompts.says_yes(reply.text)

    def _ask(self, prompt: Sequence[Turn], max_tokens: int) -> Completion:
        try:
            reply = self.llm.complete(prompt, max_tokens)
        except RemoteError as error:
            raise ReaderError(str(error)) from error
        if reply.cut_off and not reply.text:
            raise ReaderError(
                "The LLM spent all its tokens on reasoning; "
                "lower OMOS_LLM_REASONING_EFFORT or raise OMOS_LLM_REPLY_TOKENS above 4,096."
            )
        return reply


@dataclass(frozen=True, slots=True)
class CascadeReader:
    """One reader proposes lines, and they stand only if the LLM confirms that they answer."""

    proposer: Reader
    judge: LlmReader

    @property
    def version(self) -> str:
        return f"{self.proposer.version}+{self.judge.version}"

    def read(self, question: str, documents: Sequence[Document], mode: Mode) -> list[Reading]:
        proposals = list(zip(documents, self.proposer.read(question, documents, mode), strict=True))
        return _side_by_side(lambda proposal: self._confirmed(question, *proposal), proposals)

    def _confirmed(self, question: str, document: Document, proposal: Reading) -> Reading:
        # The judge sees what the asker would see: the title and the quoted lines.
        shown = [document[index] for index in sorted({0, *proposal.selected}) if document]
        if proposal.selected and self.judge.answers(question, shown):
            scores = (s if i in proposal.selected else 0.0 for i, s in enumerate(proposal.scores))
            return replace(proposal, scores=tuple(scores))
        return replace(proposal, selected=(), confidence=0.0)


def _side_by_side(read: Callable[[Item], Reading], items: Sequence[Item]) -> list[Reading]:
    with ThreadPoolExecutor(_PARALLEL_PAGES) as pool:
        # Each thread gets the stage's deadline with its copy of the context.
        readings = [pool.submit(copy_context().run, read, item) for item in items]
        return [reading.result() for reading in readings]


def _windows(document: Document, characters: int) -> Iterator[list[int]]:
    """Runs of whole lines that together cover the page, each led by the title."""
    start = 1
    while start < len(document):
        end, size = start + 1, len(document[0]) + len(document[start])
        while end < len(document) and size + len(document[end]) <= characters:
            size += len(document[end])
            end += 1
        yield [0, *range(start, end)]
        overlaps = end < len(document) and end - start > 2 * _OVERLAP_LINES
        start = end - _OVERLAP_LINES if overlaps else end

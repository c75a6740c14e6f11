"""`omos ask`: the chat's own stages, with no server."""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import asdict, replace
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import BaseModel, field_validator

from omos.cli.chosen_guide import PagesOption, RegionOption, chosen_guide, served_database
from omos.domain import (
    InputError,
    LineKind,
    OmosError,
    Question,
    Quote,
    Reply,
    checked_message,
    cleaned,
)


class _BatchLine(BaseModel):
    text: str
    ui_language: str | None = None
    history: tuple[str, ...] | None = None

    @field_validator("text", mode="before")
    @classmethod
    def _number_as_text(cls, text: object) -> object:
        return str(text) if type(text) in (int, float) else text


def ask(
    question: Annotated[str | None, typer.Argument(help="The question, in any language.")] = None,
    pages: PagesOption = None,
    language: Annotated[str | None, typer.Option(help="The asker's interface language.")] = None,
    region: RegionOption = None,
    batch: Annotated[
        Path | None, typer.Option(help='A file with one {"text", "ui_language"} a line.')
    ] = None,
    attach: Annotated[
        list[Path] | None,
        typer.Option(help="A photo or PDF of a letter. Several are read as its pages, in order."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Answer one question, or a file of them."""
    from omos.cli.attached_files import read_attached
    from omos.settings import load_settings
    from omos.wiring.answering import build_pipeline
    from omos.wiring.rules import rules_of
    from omos.wiring.translation import build_translator

    if (question is None and not attach) == (batch is None):
        raise InputError("Give either a question or --batch FILE; --attach goes with a question.")
    lines = _read_batch(batch) if batch else {0: _BatchLine(text=_typed(question or "", attach))}
    began = time.perf_counter()
    attached = read_attached(attach) if attach else None
    reading_seconds = time.perf_counter() - began
    settings = load_settings()
    guide = chosen_guide(settings, pages, region)
    translator = build_translator(settings, one_shot=True)
    database = served_database(settings, pages)
    pipeline = build_pipeline(settings, {guide.region: guide}, translator, database=database)

    rules = rules_of(settings, guide.region, as_served=not pages)
    refusals = []
    for number, line in lines.items():
        asked = Question(
            text=line.text,
            region=guide.region,
            ui_language=line.ui_language or language,
            history=line.history or (),
            rules=rules,
            enclosure=attached.letter.enclosure if attached else None,
        )
        started = time.perf_counter()
        reply, refusal = _reply(asked, pipeline.answer)
        if refusal:
            refusals.append(f"Line {number} of {batch}: {refusal}")
        result = _result(reply, time.perf_counter() - started + reading_seconds)
        readable = _readable(reply)
        if attached:
            result["attachments"] = attached.as_json()
            readable = "\n\n".join(filter(None, (attached.readable(), readable)))
        print(json.dumps(result) if as_json or batch else readable, flush=True)
    if refusals:
        raise InputError("\n".join(refusals))


def _typed(text: str, letter: object) -> str:
    """A letter needs no words with it."""
    return "" if letter and not cleaned(text) else checked_message(text)


def _read_batch(file: Path) -> dict[int, _BatchLine]:
    from omos.evaluation.records import checked_record
    from omos.files import read_json_lines

    return {
        number: checked_record(_BatchLine, value, f"line {number} of {file}")
        for number, value in read_json_lines(file)
    }


def _reply(question: Question, answer: Callable[[Question], Reply]) -> tuple[Reply, str | None]:
    """Every line gets a result, so that a batch stays in step; a refused one also the cause."""
    from omos.answering import notices
    from omos.language.detection import reply_language

    try:
        question = replace(question, text=_typed(question.text, question.enclosure))
    except InputError as error:
        return notices.unclear_reply(reply_language("", question.ui_language)), str(error)
    try:
        return answer(question), None
    except OmosError as error:
        print(f"omos: {error}", file=sys.stderr)
        language = reply_language(question.text, question.ui_language)
        return notices.stage_failed_reply(language, question.rules), None


def _result(reply: Reply, seconds: float) -> dict[str, Any]:
    return {
        "outcome": reply.outcome,
        "reason": reply.reason,
        "handoff": reply.handoff,
        "need": reply.need,
        "choices": [asdict(choice) for choice in reply.choices],
        "message": reply.message,
        "priority": reply.priority,
        "about": reply.about,
        "language": reply.language,
        "quotes": [
            {
                "text": quote.text,
                "original": quote.original,
                "heading": quote.heading,
                "links": [asdict(link) for link in quote.links],
                "path": quote.path,
                "title": quote.title,
                "url": quote.url,
                "original_language": quote.original_language,
                "machine_translated": quote.machine_translated,
                "updated": quote.updated.isoformat() if quote.updated else None,
            }
            for quote in reply.quotes
        ],
        "candidates": reply.candidates,
        "seconds": round(seconds, 3),
    }


def _readable(reply: Reply) -> str:
    paragraphs = [reply.message] if reply.message else []
    for _, group in groupby(reply.quotes, key=lambda quote: quote.path):
        quotes = list(group)
        lines = []
        for heading, section in groupby(quotes, key=lambda quote: quote.heading):
            lines += [f"> # {heading}"] if heading else []
            blocks = groupby(section, key=lambda quote: (quote.block, quote.kind))
            lines += [_block(list(block)) for _, block in blocks]
        lines += [
            f"{link.text}: {link.url}"
            for q in quotes
            for link in q.links
            if link.text not in link.url and link.url.startswith("http")
        ]
        source = (quotes[0].title, quotes[0].updated, quotes[0].url)
        paragraphs.append("\n".join([*lines, " · ".join(str(part) for part in source if part)]))
    if reply.choices:
        paragraphs.append("\n".join(f"→ {choice.label} {choice.url}" for choice in reply.choices))
    if reply.related:
        paragraphs.append("\n".join(f"→ {page.title} {page.url}" for page in reply.related))
    return "\n\n".join(paragraphs)


def _block(quotes: list[Quote]) -> str:
    gap = "\n> " if quotes[0].kind is LineKind.CONTACT else " "
    bullet = "- " if quotes[0].kind is LineKind.LIST_ITEM else ""
    return f"> {bullet}{gap.join(quote.text for quote in quotes)}"

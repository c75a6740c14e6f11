"""The job that translates a letter, a few seconds at a time and after all that people wait for."""

import time
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TypeVar

from sqlalchemy import Connection

from omos.answering.notices import with_high_stakes
from omos.answering.notices.letters import with_letter_notes
from omos.chat.letter_progress import LetterProgress, go_on, progress_of
from omos.chat.outcomes import say
from omos.chat.stages import TRANSLATE_LETTER, TRIAGE
from omos.counselor_handoff.cases import is_claimed
from omos.domain import Outcome, Reason, Reply
from omos.jobs import job_queue
from omos.jobs.work import Finish, Handler, Interim, Job
from omos.language import languages
from omos.language.languages import GERMAN
from omos.letters.letter import UNSURE
from omos.regions.region_settings import region_rules
from omos.store.conversations import Message, get_conversation, get_message, keep_letter
from omos.store.database import Database
from omos.store.readings import LetterReading, ReadWords
from omos.translator.ports import Translator

Words = TypeVar("Words", bound=ReadWords)
# A paragraph, and the language to translate it into.
Piece = tuple[str, str]

_JOB_SECONDS = 5
# The reply does not wait longer. The last pages of a long letter then stay as they are.
_LETTER_SECONDS = 90
_BETWEEN_PARAGRAPHS = "\n\n"


def letter_translation_handler(database: Database, translator: Translator) -> Handler:
    return Handler(TRANSLATE_LETTER, partial(_translate_on, database, translator))


def target_languages(message: Message, letter: LetterReading) -> list[str]:
    """The newcomer's and the counselors', unless the letter is written in them."""
    targets = {languages.base(each): each for each in (GERMAN, message.language or GERMAN)}
    targets.pop(languages.base(letter.language), None)
    return list(reversed(targets.values())) if letter.has_text else []


def end_reading(
    db: Connection,
    message: Message,
    letter: LetterReading,
    progress: LetterProgress,
    *,
    is_owed: bool,
) -> None:
    """The guide is asked next. Where the outcome came first, the reading follows on its own."""
    if is_owed:
        job_queue.enqueue(
            db,
            TRIAGE,
            progress.written_in,
            conversation_id=message.conversation_id,
            question_id=message.id,
        )
    elif letter.has_text and not is_claimed(db, message.conversation_id):
        conversation = get_conversation(db, message.conversation_id)
        rules = region_rules(db, conversation.region)
        language = message.language or GERMAN
        reply = Reply(outcome=Outcome.NO_ANSWER, reason=Reason.NOT_FOUND, language=language)
        if letter.enclosure.is_high_stakes:
            reply = with_high_stakes(reply, rules)
        say(db, conversation, with_letter_notes(reply, letter.enclosure, rules), letter)


def _translate_on(database: Database, translator: Translator, job: Job) -> Finish:
    progress = progress_of(job)
    with database.reading() as db:
        message = get_message(db, progress.message_id)
    if (letter := message.letter) is None:
        raise ValueError("A letter is translated only once it has been read.")
    pieces = _pieces(message, letter)
    done, started = list(progress.translations), time.monotonic()
    for text, target in pieces[len(done) :]:
        done.append(translator.translate_message(text, letter.language, target))
        if time.monotonic() - started >= _JOB_SECONDS:
            break
    seconds = progress.translating_seconds + time.monotonic() - started
    progress = replace(progress, translations=tuple(done), translating_seconds=seconds)
    translated = _translated(message, letter, dict(zip(pieces, done, strict=False)))

    def finish(db: Connection) -> None:
        keep_letter(db, message, translated)
        is_owed = job.question_id is not None
        if len(done) < len(pieces) and seconds < _LETTER_SECONDS:
            go_on(db, message, TRANSLATE_LETTER, progress, is_owed=is_owed)
        else:
            end_reading(db, message, translated, progress, is_owed=is_owed)

    return Interim(finish)


def _pieces(message: Message, letter: LetterReading) -> list[Piece]:
    """What is quoted comes first."""
    wordings = (*letter.marks, *letter.pages)
    paragraphs = (p for each in wordings for p in each.text.split(_BETWEEN_PARAGRAPHS) if p.strip())
    targets = target_languages(message, letter)
    return [(text, target) for text in dict.fromkeys(paragraphs) for target in targets]


def _translated(
    message: Message, letter: LetterReading, done: Mapping[Piece, str | None]
) -> LetterReading:
    own = message.language or GERMAN
    for_the_desk = own if languages.base(own) == GERMAN else GERMAN

    def with_translations(words: Words) -> Words:
        translation, german = (_whole(words.text, each, done) for each in (own, for_the_desk))
        return replace(words, translation=translation, german=german)

    marks = tuple(map(with_translations, letter.marks))
    pages = tuple(map(with_translations, letter.pages))
    is_translated = any(each.translation for each in (*marks, *pages))
    return replace(letter, marks=marks, pages=pages, translated_into=own if is_translated else None)


def _whole(text: str, target: str, done: Mapping[Piece, str | None]) -> str | None:
    """A paragraph without a translation stays as it is. None if they all do."""
    paragraphs = text.split(_BETWEEN_PARAGRAPHS)
    whole = _BETWEEN_PARAGRAPHS.join(_signed(p, done.get((p, target)) or p) for p in paragraphs)
    return None if whole == text else whole


def _signed(original: str, translation: str) -> str:
    """A translator may drop the sign that a date or a sum is unsure."""
    is_lost = translation.count(UNSURE) < original.count(UNSURE)
    return f"{translation} {UNSURE}" if is_lost else translation

"""The jobs that read a message's files, before it takes the way of any question."""

from dataclasses import replace
from functools import partial

from sqlalchemy import Connection

from omos.chat.letter_progress import LetterProgress, go_on, progress_of
from omos.chat.letter_translation import end_reading, target_languages
from omos.chat.stages import READ_PAGE, TRANSLATE_LETTER
from omos.chat.uploads import picture_parts
from omos.counselor_handoff.cases import CaseReason, hand_off
from omos.domain import HandoffPolicy, Legibility
from omos.jobs.work import Finish, Handler, Interim, Job
from omos.language.languages import GERMAN
from omos.letters.cleaning import turned
from omos.letters.marking import mark
from omos.letters.reading import read_page
from omos.monitoring.chat_metrics import LETTER_PAGES
from omos.regions.region_settings import region_rules
from omos.store.attachments import page_part, read_part, replace_parts
from omos.store.conversations import Message, get_conversation, get_message, keep_letter
from omos.store.database import Database, after_commit
from omos.store.readings import LetterReading


def reading_handler(database: Database) -> Handler:
    """One page a job, so that a long letter keeps no short one waiting."""
    for legibility in Legibility:  # From zero, so that an alert sees the first page too.
        LETTER_PAGES.labels(legibility)
    return Handler(READ_PAGE, partial(_read_next_page, database))


def _read_next_page(database: Database, job: Job) -> Finish:
    progress = progress_of(job)
    with database.reading() as db:
        message = get_message(db, progress.message_id)
        places = [(each, index) for each in message.attachments for index in range(each.pages)]
        file, index = places[len(progress.pages)]
        data = read_part(db, file, file.file_part)
    page = read_page(data, index)
    upright = {}
    if page.turn:
        with database.reading() as db:
            picture = read_part(db, file, page_part(index + 1))
        upright = picture_parts(index + 1, turned(picture, page.turn))
    progress = replace(progress, pages=(*progress.pages, page))
    letter = mark(progress.pages) if len(progress.pages) == len(places) else None

    def finish(db: Connection) -> None:
        after_commit(db, LETTER_PAGES.labels(page.legibility).inc)
        if upright:
            replace_parts(db, file, upright)
        is_owed = job.question_id is not None
        if letter:
            _take_on(db, message, letter, replace(progress, pages=()), is_owed=is_owed)
        else:
            go_on(db, message, READ_PAGE, progress, is_owed=is_owed)

    return Interim(finish)


def _take_on(
    db: Connection,
    message: Message,
    letter: LetterReading,
    progress: LetterProgress,
    *,
    is_owed: bool,
) -> None:
    keep_letter(db, message, letter)
    if letter.enclosure.is_high_stakes and not is_owed:
        conversation = get_conversation(db, message.conversation_id)
        if region_rules(db, conversation.region).handoff is not HandoffPolicy.OFF:
            hand_off(db, conversation, CaseReason.HIGH_STAKES, message.language or GERMAN)
    if target_languages(message, letter):
        go_on(db, message, TRANSLATE_LETTER, progress, is_owed=is_owed)
    else:
        end_reading(db, message, letter, progress, is_owed=is_owed)

"""The jobs that read a message's files, before it takes the way of any question."""

from dataclasses import replace
from functools import partial

from sqlalchemy import Connection

from omos.answering.notices import with_high_stakes
from omos.answering.notices.letters import with_letter_notes
from omos.chat.letter_progress import LetterProgress, go_on, progress_of
from omos.chat.outcomes import say
from omos.chat.stages import READ_PAGE, TRANSLATE_LETTER, TRIAGE
from omos.chat.uploads import picture_parts
from omos.counselor_handoff.cases import CaseReason, hand_off, is_claimed
from omos.domain import HandoffPolicy, Legibility, Outcome, Reason, Reply
from omos.jobs import job_queue
from omos.jobs.work import Finish, Handler, Interim, Job
from omos.language import languages
from omos.language.languages import GERMAN
from omos.letters.cleaning import turned
from omos.letters.letter import PageText
from omos.letters.marking import mark
from omos.letters.reading import read_page
from omos.monitoring.chat_metrics import LETTER_PAGES
from omos.regions.region_settings import region_rules
from omos.store.attachments import page_part, read_part, replace_parts
from omos.store.conversations import Message, get_conversation, get_message, keep_letter
from omos.store.database import Database, after_commit
from omos.store.readings import LetterReading, ReadMark, ReadPage


def reading_handler(database: Database) -> Handler:
    """One page a job, so that a long letter keeps no short one waiting."""
    for legibility in Legibility:  # From zero, so that an alert sees the first page too.
        LETTER_PAGES.labels(legibility)
    return Handler(READ_PAGE, partial(_read_next_page, database))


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
    letter = _reading(progress.pages) if len(progress.pages) == len(places) else None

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


def _reading(pages: tuple[PageText, ...]) -> LetterReading:
    letter = mark(pages)
    return LetterReading(
        language=letter.language,
        marks=tuple(ReadMark(text=m.text, kinds=m.kinds, page=m.page) for m in letter.marks),
        pages=tuple(
            ReadPage(text=page.text, legibility=page.legibility, is_recognised=page.is_recognised)
            for page in pages
        ),
        enclosure=letter.enclosure,
    )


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

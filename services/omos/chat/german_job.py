"""The job that translates a newcomer's message for the counselors."""

from sqlalchemy import Connection

from omos.answering.ports import Inquiry, Stages
from omos.counselor_handoff.german_requests import INTO_GERMAN
from omos.domain import Question
from omos.jobs.work import Finish, Handler, Job
from omos.language import languages
from omos.language.detection import message_language
from omos.language.languages import GERMAN
from omos.store.conversations import get_conversation, get_message, keep_german
from omos.store.database import Database, announce_change
from omos.store.signals import QUEUE_TOPIC, conversation_topic


def into_german_handler(database: Database, stages: Stages) -> Handler:
    def work(job: Job) -> Finish:
        with database.reading() as db:
            message = get_message(db, int(job.payload))
            region = get_conversation(db, message.conversation_id).region
        # The reply language stands in for the interface, which may have been switched since.
        source = message_language(message.text, message.language)
        german: str | None = message.text
        if languages.base(source) != GERMAN:
            question = Question(text=message.text, region=region, ui_language=message.language)
            inquiry = Inquiry(question=question, language=source, written_in=source)
            german = stages.translate(inquiry).german

        # Having no translator is no fault: the desk says so, and offers to try again.
        def finish(db: Connection) -> None:
            if german:
                keep_german(db, message, german)
            announce_change(db, conversation_topic(message.conversation_id))
            announce_change(db, QUEUE_TOPIC)

        return finish

    return Handler(INTO_GERMAN, work)

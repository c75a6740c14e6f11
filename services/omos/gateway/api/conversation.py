"""Starting, writing in, reading, downloading and deleting a conversation."""

from dataclasses import replace
from typing import Annotated

from fastapi import Query, Request, Response
from fastapi.responses import PlainTextResponse, StreamingResponse
from pydantic import BaseModel, Field, StrictBool

from omos.chat.arrivals import accept_message, examine
from omos.chat.consent import Consent
from omos.chat.devices import add_device, conversation_for
from omos.chat.retention import delete_conversation
from omos.chat.transcript import transcript
from omos.chat.uploads import MAX_FILES
from omos.counselor_handoff.case_language import follow_choice
from omos.domain import MAX_MESSAGE_CHARACTERS
from omos.gateway.api.access import ThisDevice, api_router
from omos.gateway.api.regions import served_guide
from omos.gateway.api.shapes import (
    CLIENT_ID,
    MAX_SEQUENCE,
    Admission,
    ConversationView,
    LanguageCode,
    LastMessages,
    MessageView,
    Stretch,
    conversation_view,
)
from omos.gateway.attachments import zipped_chat
from omos.gateway.backend import ClientAddress, TheBackend
from omos.gateway.errors import remember_asker
from omos.gateway.live import EventStream, wake_ups
from omos.regions.region_settings import get_region_settings
from omos.store.conversations import (
    create_conversation,
    lock_conversation,
    read_messages,
    set_language,
)
from omos.store.signals import conversation_topic
from omos.store.tokens import new_token, token_hash

_ZIP = "application/zip"
_EVENT_SCHEMA = {"type": "object", "properties": {"event": {"const": "changed"}}}

router = api_router("conversation")


class NewConversation(BaseModel):
    region: str
    language: LanguageCode | None = Field(None, description="The interface language.")
    start_key: str | None = Field(
        None,
        pattern=r"^[A-Za-z0-9_-]{32,128}$",
        description="Random, and as secret as the token. Sent again, it gives the same token.",
    )


class NewMessage(BaseModel):
    # The limits are checked with the text's other faults, which gives the better sentence.
    text: str = Field(
        "",
        description="May be empty only with `uploads`.",
        json_schema_extra={"maxLength": MAX_MESSAGE_CHARACTERS},
    )
    uploads: tuple[Annotated[str, Field(pattern=CLIENT_ID)], ...] = Field(
        (), max_length=MAX_FILES, description="The ids of uploaded files, read as one letter."
    )
    client_id: str | None = Field(
        None,
        pattern=CLIENT_ID,
        description="Your own id for the message. Sending it again stores nothing twice.",
    )
    language: LanguageCode | None = Field(None, description="Changes the interface language.")
    accepts_privacy_notice: StrictBool = Field(
        False, description="Needed once where the region requires consent; never in an emergency."
    )


class NewLanguage(BaseModel):
    language: LanguageCode


@router.post("/conversations", status_code=201)
def start_conversation(
    new: NewConversation, request: Request, backend: TheBackend, address: ClientAddress
) -> Admission:
    served_guide(backend, new.region)
    token = token_hash(f"start:{new.region}:{new.start_key}") if new.start_key else new_token()
    with backend.database.writing() as db:
        remember_asker(request, new.language, get_region_settings(db, new.region).rules)
        backend.limits.per_address.spend(db, address)
        if (conversation := conversation_for(db, token)) is None:
            conversation = create_conversation(db, new.region, new.language)
            add_device(db, conversation.id, token)
        return Admission(token=token, conversation=conversation_view(db, conversation.id))


@router.get("/conversation")
def read_conversation(
    device: ThisDevice,
    backend: TheBackend,
    after: Annotated[int, Query(ge=0, le=MAX_SEQUENCE)] = 0,
    before: Annotated[int | None, Query(ge=1, le=MAX_SEQUENCE)] = None,
    last: LastMessages = None,
) -> ConversationView:
    """The present state, and the messages whose sequence number is between `after` and `before`."""
    stretch = Stretch(after=after, before=before, last=last)
    with backend.database.reading() as db:
        return conversation_view(db, device.conversation.id, stretch)


@router.post("/conversation/messages", status_code=202)
def send_message(
    new: NewMessage, device: ThisDevice, backend: TheBackend, address: ClientAddress
) -> MessageView:
    """Store the message. Its reply follows in the conversation, whatever fails from here on."""
    language = new.language or device.conversation.language
    arrival = examine(new.text, language, new.client_id, has_files=bool(new.uploads))
    with backend.database.writing() as db:
        message = accept_message(
            db,
            device.conversation.id,
            replace(arrival, uploads=new.uploads),
            backend.limits,
            address,
            consent=Consent.GIVEN if new.accepts_privacy_notice else Consent.UNSTATED,
        )
    return MessageView.of(message)


@router.put("/conversation/language", status_code=204)
def change_language(new: NewLanguage, device: ThisDevice, backend: TheBackend) -> None:
    """Change the interface language now, without waiting for the next message."""
    conversation = device.conversation
    if new.language != conversation.language:
        with backend.database.writing() as db:
            lock_conversation(db, conversation.id)
            backend.limits.per_conversation.spend(db, conversation.id)
            set_language(db, conversation.id, new.language)
            follow_choice(db, conversation.id, new.language)


@router.get(
    "/conversation/events",
    response_class=EventStream,
    responses={200: {"content": {EventStream.media_type: {"schema": _EVENT_SCHEMA}}}},
)
async def follow_conversation(device: ThisDevice, backend: TheBackend) -> EventStream:
    """A `changed` event whenever there is something new to read."""

    def is_signed_in() -> bool:
        with backend.database.reading() as db:
            return conversation_for(db, device.token) is not None

    return wake_ups(backend, [conversation_topic(device.conversation.id)], is_signed_in)


@router.get(
    "/conversation/download",
    response_class=PlainTextResponse,
    responses={200: {"content": {_ZIP: {}}}},
)
def download_conversation(
    device: ThisDevice, backend: TheBackend, with_files: bool = False
) -> Response:
    """The conversation as text or, `with_files` and if it has any, as a ZIP file with them."""
    with backend.database.reading() as db:
        messages = read_messages(db, device.conversation.id)
    # Without the byte-order mark, phones guess the encoding and garble Arabic and Cyrillic.
    text = "\N{BYTE ORDER MARK}" + transcript(messages, device.conversation.language)
    if with_files and (files := [each for message in messages for each in message.attachments]):
        headers = {"Content-Disposition": "attachment; filename=chat.zip"}
        return StreamingResponse(zipped_chat(backend.database, text, files), 200, headers, _ZIP)
    return PlainTextResponse(text, headers={"Content-Disposition": "attachment; filename=chat.txt"})


@router.delete("/conversation", status_code=204)
def delete_for_good(device: ThisDevice, backend: TheBackend) -> None:
    delete_conversation(backend.database, device.conversation.id)

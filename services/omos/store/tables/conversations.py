"""Conversations. Whatever holds a newcomer's words is deleted with its conversation."""

from sqlalchemy import JSON, Boolean, Column, Integer, Table, Text, UniqueConstraint, false

from omos.store.tables import Moment, mention_of, metadata, numbered_table, part_of

conversations = numbered_table(
    "conversations",
    Column("region", Text, nullable=False),
    # The interface language, if the newcomer chose one.
    Column("language", Text),
    Column("last_sequence", Integer, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("last_message_at", Moment, nullable=False, index=True),
    # Whether its privacy notice said that a case or an appointment postpones the deletion.
    Column("may_be_held", Boolean, nullable=False, server_default=false()),
    # The Integreat app has no button for files, so nobody there is asked for one.
    Column("is_in_app", Boolean, nullable=False, server_default=false()),
)

devices = Table(
    "devices",
    metadata,
    Column("token_hash", Text, primary_key=True),
    part_of("conversation_id", "conversations", index=True),
)

transfer_codes = Table(
    "transfer_codes",
    metadata,
    Column("code_hash", Text, primary_key=True),
    part_of("conversation_id", "conversations", unique=True),
    Column("expires_at", Moment, nullable=False),
)

messages = numbered_table(
    "messages",
    part_of("conversation_id", "conversations"),
    Column("sequence", Integer, nullable=False),
    Column("author", Text, nullable=False),
    # Chosen by the sender, so that sending again stores nothing twice.
    Column("client_id", Text),
    # As the newcomer wrote it or reads it.
    Column("text", Text, nullable=False),
    Column("language", Text),
    # The translation of a newcomer's message, or the original of a counselor's.
    Column("german", Text),
    # The bot's whole reply, with the page and model versions behind it.
    Column("reply", JSON(none_as_null=True)),
    # What was read in a newcomer's files. The bot's reply has a copy, which never changes.
    Column("letter", JSON(none_as_null=True)),
    Column("event", Text),
    mention_of("account_id", "accounts"),
    Column("helpful", Boolean),
    Column("created_at", Moment, nullable=False),
    UniqueConstraint("conversation_id", "sequence"),
    UniqueConstraint("conversation_id", "client_id"),
)

outcomes = numbered_table(
    "outcomes",
    # However often a job runs, the database takes one outcome a message.
    part_of("message_id", "messages", unique=True),
    # An Outcome, or "counselor" where the bot kept silent because one had claimed the case.
    Column("outcome", Text, nullable=False),
    Column("reason", Text),
    mention_of("reply_id", "messages"),
    Column("region", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("created_at", Moment, nullable=False, index=True),
)

# The long-lived kind of transfer code, which a newcomer writes down.
return_codes = Table(
    "return_codes",
    metadata,
    Column("code_hash", Text, primary_key=True),
    part_of("conversation_id", "conversations", unique=True),
)

# Where to say that a counselor has replied. No key or code in here opens the conversation.
mail_requests = Table(
    "mail_requests",
    metadata,
    Column("token", Text, primary_key=True),
    part_of("conversation_id", "conversations", unique=True),
    Column("address", Text, nullable=False),
    # The same for all requests that name this mailbox. Whoever has it can end them.
    Column("stop_key", Text, nullable=False, index=True),
    # Both are empty once the address is confirmed.
    Column("code", Text),
    Column("code_expires_at", Moment),
    Column("wrong_codes", Integer, nullable=False),
    # The newcomer has seen, or been told of, the messages up to this sequence number.
    Column("known_sequence", Integer, nullable=False),
    # Of the last mail, until the newcomer has been back.
    Column("mailed_at", Moment),
)

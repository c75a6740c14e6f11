import time
from urllib.parse import urlsplit

import lxml.html

from omos.chat.uploads import keep_upload, prepare_file
from omos.counselor_handoff import desk
from omos.gateway.integreat.device_ids import device_token
from omos.letters.admission import MAX_BYTES
from omos.regions.region_settings import RegionSettings, save_region_settings
from omos.store.conversations import Author, UnsavedMessage
from tests.support.attachments import DEADLINE, LETTER, files_cleaned_once, photo  # noqa: F401
from tests.support.chat import Newcomer, add_account
from tests.support.stages import ANSWERED, PLAIN_EMERGENCY, REGION

DEVICE = "7f3c9a1e-52b8-4d6f-9e04-c81ab7d3f259"
CHAT = f"/api/v3/{REGION}/en/chat/{DEVICE}/"


def post(client, text, *files):
    parts = [("attachment", ("<i>Brief.pdf", each)) for each in files]
    return client.post(CHAT, data={"message": text}, files=parts)


def shown(client):
    messages = client.get(CHAT).json()["messages"]
    return [lxml.html.fragment_fromstring(m["content"], create_parent=True) for m in messages]


def test_an_attachment_is_read_once_however_often_it_is_sent(client, work):
    for _ in range(2):
        assert post(client, "", LETTER).json()["chatbot_typing"]
    work()

    sent, reply = shown(client)
    assert sent.text_content() == "\N{PAPERCLIP} <i>Brief.pdf"
    assert f"[en] {DEADLINE}{DEADLINE}" in [q.text_content() for q in reply.xpath("blockquote")]
    assert len(reply.xpath("details")) == 2
    assert len(post(client, "", LETTER).json()["messages"]) == 3


def test_an_emergency_comes_first_and_its_file_follows(client):
    at_once = post(client, PLAIN_EMERGENCY, LETTER).json()["messages"]
    post(client, PLAIN_EMERGENCY, b"<html>")

    assert len(at_once) == 2
    assert "tel:112" in at_once[1]["content"]
    assert "Brief.pdf" in shown(client)[2].text_content()
    assert "only take photos and PDF" in shown(client)[-1].text_content()


def test_too_much_and_a_region_without_files_are_refused(client, database):
    too_large = post(client, "", bytes(MAX_BYTES), bytes(2**20))
    with database.writing() as db:
        save_region_settings(db, REGION, RegionSettings(attachments=False))

    assert (too_large.status_code, "15 MB" in too_large.json()["error"]) == (413, True)
    assert post(client, "", LETTER).status_code == 400
    assert client.get(CHAT).status_code == 404


def test_a_counselors_file_is_a_link_that_opens_nothing_else(client, database):
    post(client, PLAIN_EMERGENCY, photo())
    case, ada = Newcomer(client, device_token(REGION, DEVICE)).case(database), add_account(database)
    prepared = prepare_file(LETTER, "Antrag.pdf")
    with database.writing() as db:
        file = keep_upload(db, case.conversation_id, "a", prepared, account_id=ada.id)
        desk.send_reply(db, case.id, ada, UnsavedMessage(author=Author.COUNSELOR), ["a"])

    path = urlsplit(shown(client)[-1].xpath(".//a/@href")[0]).path

    assert DEVICE not in path
    assert client.get(path).content == LETTER
    assert client.get(path.replace(f"/{file.id}/", f"/{file.id - 1}/")).status_code == 404
    assert client.get(f"{path[:-1]}ü").status_code == 404


def test_only_the_web_chat_is_told_that_it_can_send_files(client, newcomer, work, stages):
    asked = []
    stages.before["triage"] = asked.append

    newcomer.send(ANSWERED)
    post(client, ANSWERED)
    work()

    assert [question.rules.attachments for question in asked] == [True, False]


def test_a_file_may_take_longer_to_open_than_a_message_may(client, monkeypatch):
    def prepare_slowly(data, name):
        time.sleep(1.6)
        return prepare_file(data, name)

    post(client, ANSWERED)
    monkeypatch.setattr("omos.gateway.punctuality.DEADLINE_SECONDS", 1)
    monkeypatch.setattr("omos.gateway.integreat.app_files.prepare_file", prepare_slowly)
    large = photo() + bytes(600_000)

    assert len(post(client, "", large).raise_for_status().json()["messages"]) == 2

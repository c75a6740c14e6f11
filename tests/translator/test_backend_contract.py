"""What all four back ends promise. The local one is a real model, the others scripted servers."""

import logging
import threading
from contextlib import contextmanager

import pytest

from omos.inference.llm import LlmServer, OpenAiStyleLlm
from omos.remote import Fault, RemoteError
from omos.translator.chain import TranslatorChain
from omos.translator.deepl_backend import DeeplBackend
from omos.translator.libretranslate_backend import LibreTranslateBackend
from omos.translator.llm_backend import LlmBackend
from tests.support.llm import completion, llm_server
from tests.support.loopback import Response
from tests.support.translation import DEEPL_KEY, deepl_server, libretranslate_server

REMOTE = ["deepl", "libretranslate", "llm"]
PATIENCE = 300
GERMAN = {
    "The house is small.": "Das Haus ist klein.",
    "The course costs X11 and starts on X12.": "Der Kurs kostet X11 und beginnt am X12.",
    "Call us on X11 or write to X12.": "Rufen Sie uns unter X11 an oder schreiben Sie an X12.",
    "Thank you.": "Danke.",
}


@contextmanager
def remote(name, translate):
    if name == "deepl":
        with deepl_server(translate) as server:
            yield DeeplBackend(DEEPL_KEY, server.url), server
    elif name == "libretranslate":
        with libretranslate_server(translate) as server:
            yield LibreTranslateBackend(server.url, "libre-key"), server
    else:
        with llm_server(lambda prompt: translate(prompt.rpartition("\n")[2])) as server:
            yield LlmBackend(OpenAiStyleLlm(LlmServer(url=server.url)), 64), server


@pytest.fixture(params=[*REMOTE, "local"])
def backend(request):
    if request.param == "local":
        yield request.getfixturevalue("t5_backend")
    else:
        with remote(request.param, GERMAN.get) as (backend, _):
            yield backend


def test_translates_each_text_in_order(backend):
    texts = ["The house is small.", "Thank you.", "The house is small."]

    house, thanks, again = backend.translate(texts, "en", "de-si", PATIENCE)

    assert house == again == "Das Haus ist klein."
    assert "Dank" in thanks


def test_knows_its_languages(backend):
    assert backend.supports("en", "de")
    assert backend.translate(["Thank you."], "en", "de", PATIENCE)
    assert not backend.supports("en", "qqq")
    assert backend.obstacle() is None


def test_carries_shielded_items_and_capitals_through_the_chain(backend, caplog):
    caplog.set_level(logging.DEBUG)
    message = (
        "THE HOUSE IS SMALL.\n\n- The course costs 1.250,50 € and starts on 01.02.2027.\n"
        "- Call us on +49 821 3102-0 or write to info@amt.example."
    )

    translation = TranslatorChain([backend], timeout_seconds=PATIENCE).translate_message(
        message, "en", "de"
    )

    house, blank, course, contact = translation.split("\n")
    assert (house, blank) == ("Das Haus ist klein.", "")
    assert course == "- Der Kurs kostet 1.250,50 € und beginnt am 01.02.2027."
    assert "+49 821 3102-0" in contact
    assert contact.endswith("info@amt.example.")
    assert "house" not in caplog.text.lower()
    assert "Haus" not in caplog.text


def test_gives_nothing_when_there_is_no_time(backend):
    chain = TranslatorChain([backend], timeout_seconds=0)

    assert chain.translate_message("The house is small.", "en", "de") is None


@pytest.mark.parametrize("name", REMOTE)
@pytest.mark.parametrize(
    ("response", "fault"),
    [
        (Response({"message": "my secret", "error": "my secret"}, 400), Fault.REJECTED),
        (Response({}, 403), Fault.UNAUTHORIZED),
        (Response({}, 429), Fault.RATE_LIMITED),
        (Response({}, 456), Fault.QUOTA),
        (Response({}, 503), Fault.BROKEN),
        (Response(b"<html>A proxy's page</html>"), Fault.BROKEN),
        (Response({"unexpected": True}), Fault.BROKEN),
        (Response(b"{", headers={"Content-Length": "99"}), Fault.UNREACHABLE),
    ],
)
def test_names_the_fault_after_one_request_without_quoting_the_text(name, response, fault):
    with remote(name, lambda text: response) as (backend, server):
        with pytest.raises(RemoteError) as raised:
            backend.translate(["my secret"], "en", "de", PATIENCE)
        posts = [request for request in server.requests if request.method == "POST"]

    assert raised.value.fault is fault
    assert len(posts) == 1
    assert "secret" not in f"{raised.value} {raised.value.__context__}"


@pytest.mark.parametrize("name", REMOTE)
def test_gives_up_on_a_server_that_hangs(name):
    released = threading.Event()
    with remote(name, lambda text: str(released.wait())) as (backend, _):
        with pytest.raises(RemoteError) as raised:
            backend.translate(["Thank you."], "en", "de", 0.2)
        released.set()

    assert raised.value.fault is Fault.TIMEOUT


@pytest.mark.parametrize(
    ("language", "as_source", "as_target"),
    [
        ("en", "EN", "EN-GB"),
        ("pt", "PT", "PT-PT"),
        ("zh-cn", "ZH", "ZH-HANS"),
        ("pes", "FA", "FA"),
        ("prs", "PRS", "PRS"),
        ("kmr", "KMR", "KMR"),
        ("sr-latn", "SR", "SR"),
    ],
)
def test_deepl_gets_its_own_language_codes(language, as_source, as_target):
    with remote("deepl", str) as (backend, server):
        backend.translate(["Text"], language, "de-si", PATIENCE)
        backend.translate(["Text"], "de-si", language, PATIENCE)

    pairs = [(sent.json()["source_lang"], sent.json()["target_lang"]) for sent in server.requests]
    assert pairs == [(as_source, "DE"), ("DE", as_target)]


def test_deepl_is_not_asked_for_languages_it_lacks():
    with remote("deepl", str) as (backend, _):
        supported = [code for code in ("ti", "am", "so", "ckb") if backend.supports("de", code)]

    assert supported == ["ckb"]


@pytest.mark.parametrize("texts", [[f"Zeile {n}" for n in range(120)], ["ش" * 3000] * 12])
def test_deepl_requests_stay_within_its_limits(texts):
    with remote("deepl", str) as (backend, _):
        assert backend.translate(texts, "ar", "de", PATIENCE) == texts


def test_libretranslate_gets_its_own_code_and_the_key():
    with remote("libretranslate", str) as (backend, server):
        backend.translate(["Text"], "de-si", "zh-cn", PATIENCE)

    sent = server.requests[-1].json()
    assert (sent["source"], sent["target"], sent["api_key"]) == ("de", "zh-Hans", "libre-key")


@pytest.mark.parametrize(
    "reply", [completion("Das Haus", "length"), completion("Gern!\n\nDas Haus ist klein.")]
)
def test_an_llm_reply_that_is_cut_off_or_commented_is_no_translation(reply):
    with remote("llm", lambda text: reply) as (backend, _):
        assert backend.translate(["The house is small."], "en", "de", PATIENCE) == [""]

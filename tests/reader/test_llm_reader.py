import logging
import re
import threading
from contextlib import contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

from omos.domain import InputError, Mode
from omos.reader.llm_prompts import parse_selection
from omos.reader.ports import ReaderError, Reading
from omos.settings import Settings, load_settings
from omos.wiring.llm import configured_reader
from tests.support.llm import completion, llm_failure, llm_server
from tests.support.loopback import Response

PAGE = ["Kurse", "Wir bieten Kurse an.", "Der Kurs ist kostenlos.", "Das gilt bis Mai.", "Danke."]
QUESTION = "Was kostet der Kurs?"
both_apis = pytest.mark.parametrize("api", ["openai", "tgi"])


class KeywordReader:
    version = "keyword"

    def read(self, question, documents, mode):
        found = [tuple(n for n, line in enumerate(page) if "kost" in line) for page in documents]
        return [Reading(selected=lines, confidence=0.7, scores=(0.5,)) for lines in found]


@contextmanager
def reader_on(reply, *, reader="llm", route="", **settings):
    with llm_server(reply) as server:
        settings = Settings(reader=reader, llm_url=server.url + route, **settings)
        yield configured_reader(settings, KeywordReader), server


def selected(reader, page=PAGE, mode=Mode.BALANCED):
    return reader.read(QUESTION, [page], mode)[0].selected


def is_yes_or_no(prompt):
    return prompt.endswith("Yes or no?")


@both_apis
@pytest.mark.parametrize("route", ["", "/v1/", "/v1/chat/completions"])
def test_reads_each_page_in_order(api, route, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("HF_TOKEN", "hf_sample")

    def reply(prompt):
        return "[2, 3]" if "[2] Der Kurs ist kostenlos." in prompt else "[]"

    with reader_on(reply, route=route, llm_api=api) as (reader, server):
        other, right, empty = reader.read(QUESTION, [["Müll", "Trennen."], PAGE, []], Mode.BALANCED)

    assert right == Reading(selected=(2, 3), confidence=1, scores=(0, 0, 1, 1, 0))
    assert other == Reading(selected=(), confidence=0, scores=(0, 0))
    assert empty.selected == ()
    assert "kostet" not in caplog.text
    assert all("hf_sample" not in str(request.headers) for request in server.requests)


@both_apis
@pytest.mark.parametrize(("examples", "turns"), [("0", 1), ("5", 11)])
def test_sends_the_key_the_model_and_the_examples(api, examples, turns):
    settings = {"llm_api": api, "llm_key": "k", "llm_model": "m", "llm_examples": examples}
    with reader_on(lambda prompt: "[]", **settings) as (reader, server):
        selected(reader)

    (request,) = server.requests
    sent = request.json()
    assert request.headers["Authorization"] == "Bearer k"
    assert (sent["model"], sent["temperature"], len(sent["messages"])) == ("m", 0, turns)


@pytest.mark.parametrize(
    ("reply", "lines"),
    [
        ("[3, 2, 2]", (2, 3)),
        ("The answer is ['1', \"2\"]. Not [4].", (1, 2)),
        ("[1], [2] and [3]", (1, 2, 3)),
        ("[1-3]", (1, 2, 3)),
        ("2, 3.\nBecause of 4", (2, 3)),
        ("<think>Perhaps [4]?</think>\n[2]", (2,)),
        (completion("[2] because the", "length"), (2,)),
        (completion("1, 2", "length"), ()),
        (completion(None), ()),
        ("[]", ()),
        ("[0] Kurse\n[1] Wir bieten Kurse an.", ()),
        ("[5]", ()),
        ("[2, 99]", ()),
        ("[-1]", ()),
        ("[3-1]", ()),
        ("[1.5]", ()),
        ("[2, maybe]", ()),
        ("[1-999999999999]", ()),
        ("Der Kurs kostet 2 Euro.", ()),
    ],
)
def test_only_usable_indices_count(reply, lines):
    with reader_on(lambda prompt: reply) as (reader, _):
        assert selected(reader) == lines


@given(st.text("[]0123456789,- \n²٣x", max_size=30))
def test_no_reply_gives_an_index_outside_the_page(reply):
    assert set(parse_selection(reply, 5)) <= set(range(5))


@pytest.mark.parametrize(
    ("verdict", "lines"),
    [
        ("Yes.", (2,)),
        ("**yes**", (2,)),
        ("No", ()),
        ("Yes or no?", ()),
        ("Yesterday", ()),
        ("", ()),
    ],
)
def test_cautious_mode_also_needs_an_explicit_yes(verdict, lines):
    with reader_on(lambda prompt: verdict if is_yes_or_no(prompt) else "[2]") as (reader, _):
        assert selected(reader, mode=Mode.CAUTIOUS) == lines
        assert selected(reader, mode=Mode.BALANCED) == (2,)


@both_apis
@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (llm_failure(429, "overloaded", QUESTION), "too many requests"),
        (llm_failure(422, "validation", QUESTION), "limits on length"),
        (llm_failure(424, "generation", QUESTION), "failed"),
        (Response(b"<html>"), "unreadable"),
        (Response({"choices": []}), "unreadable"),
        (Response(b"{", headers={"Content-Length": "99"}), "cannot be reached"),
        (completion("<think>Let me see", "length"), "OMOS_LLM_REPLY_TOKENS"),
    ],
)
def test_a_failure_is_an_error_and_not_an_abstention(api, response, cause):
    with (
        reader_on(lambda prompt: response, llm_api=api) as (reader, _),
        pytest.raises(ReaderError, match=cause) as raised,
    ):
        selected(reader)

    assert QUESTION not in str(raised.value)


@both_apis
def test_a_time_out_is_an_error(api):
    released = threading.Event()

    def hang(prompt):
        return str(released.wait())

    with reader_on(hang, llm_api=api, llm_timeout_seconds=0.2) as (reader, _):
        with pytest.raises(ReaderError, match="in time"):
            selected(reader)
        released.set()


def test_a_long_page_is_read_to_its_end_in_windows():
    page = ["Titel", "x" * 900, *(f"Satz Nummer {n} steht hier." for n in range(80)), "Gratis."]

    def find_the_end(prompt):
        return str([int(n) for n in re.findall(r"^\[(\d+)\] Gratis", prompt, re.MULTILINE)])

    with reader_on(find_the_end, llm_page_characters=500) as (reader, server):
        assert selected(reader, page) == (len(page) - 1,)

    prompts = [request.json()["messages"][-1]["content"] for request in server.requests]
    assert len(prompts) > 4
    assert all(prompt.startswith("[0] Titel\n") for prompt in prompts)
    assert all(any(line in prompt for prompt in prompts) for line in page)


def test_the_cascade_keeps_only_confirmed_proposals_and_asks_about_nothing_else():
    pages = [PAGE, ["Müll", "Die Tonne kostet nichts."], ["Sport", "Wir turnen."]]

    def judge(prompt):
        return "yes" if "[1] Der Kurs ist kostenlos." in prompt else "no"

    with reader_on(judge, reader="cascade") as (reader, server):
        readings = reader.read(QUESTION, pages, Mode.CAUTIOUS)

    assert [(r.selected, r.confidence) for r in readings] == [((2,), 0.7), ((), 0), ((), 0)]
    assert len(server.requests) == 2
    assert reader.version.startswith("keyword+llm/")


def test_the_tagger_is_the_default_and_the_others_need_a_server():
    assert isinstance(configured_reader(load_settings(), KeywordReader), KeywordReader)
    with pytest.raises(InputError, match="OMOS_LLM_URL"):
        configured_reader(Settings(reader="cascade"), KeywordReader)

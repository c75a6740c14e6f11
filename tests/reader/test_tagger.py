import os
import shutil
import subprocess
import sys
from collections import Counter

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel, AutoTokenizer

from omos.domain import InputError, Mode
from omos.inference import SHIPPED_WEIGHTS
from omos.inference.differences import apply_difference
from omos.inference.model_files import READER_BASE_MODEL, fetch_model
from omos.inference.tuned_weights import TunedWeights
from omos.reader.cpu_reading import LAYOUT, CpuReading
from omos.reader.network import TaggerNetwork
from omos.reader.page_batch import PageBatch
from omos.reader.selection import OperatingPoint, select_lines
from omos.reader.tagger import Scorer, Tagger
from omos.reader.windows import WINDOW_TOKENS, WindowCutter
from omos.settings import Settings

LIBRARY = [
    "Bücherei",
    "Die Bücherei liegt am Marktplatz.",
    "Ein Ausweis kostet 12 Euro im Jahr.",
    "Sie können Bücher vier Wochen lang ausleihen.",
    "Im Lesesaal darf man nicht essen.",
]


@pytest.fixture(scope="module")
def base():
    return fetch_model(READER_BASE_MODEL)


@pytest.fixture(scope="module")
def cutter(base):
    return WindowCutter(base)


@pytest.mark.parametrize(
    ("question", "line"),
    [
        ("Was kostet der Ausweis für die Bücherei?", 2),
        ("How long can I borrow books?", 3),
        ("Скільки коштує читацький квиток у бібліотеці?", 2),
        ("أين تقع المكتبة؟", 1),
    ],
)
def test_selects_the_sentence_that_answers_in_any_language(tagger, question, line):
    assert tagger.read(question, [LIBRARY], Mode.CAUTIOUS)[0].selected == (line,)


@pytest.mark.parametrize("mode", Mode)
def test_abstains_on_a_page_that_does_not_answer(tagger, mode):
    assert tagger.read("Wie beantrage ich Kindergeld?", [LIBRARY], mode)[0].selected == ()


def test_finds_the_answer_at_the_end_of_a_long_page(tagger):
    shelves = [f"Im Regal {number} stehen Romane und Gedichte." for number in range(150)]
    page = ["Bücherei", *shelves, "Ein Ausweis kostet 12 Euro im Jahr."]

    (reading,) = tagger.read("Was kostet ein Ausweis?", [page], Mode.BALANCED)

    assert [line for line, score in enumerate(reading.scores) if score > 0.5] == [151]


@pytest.mark.parametrize("page", [["Bücherei"], [""]])
def test_a_page_without_text_has_no_answer(tagger, page):
    assert tagger.read("Bücherei", [page], Mode.BALANCED)[0].selected == ()


@given(st.integers(0, 900), st.lists(st.integers(1, 700), min_size=1, max_size=8))
def test_every_word_lands_in_a_window_that_fits_the_model(cutter, question_words, line_words):
    document = ["Titel", *(" ".join(["Haus"] * (words - 1) + ["Haus."]) for words in line_words)]

    windows = cutter.cut("Wo " * question_words, document).windows

    tokens = Counter(line for window in windows for line in window.lines)
    assert [tokens[line] - 1 for line in range(1, len(document))] == line_words
    assert max(len(window.tokens) for window in windows) <= WINDOW_TOKENS


def test_typed_control_tokens_stay_text(cutter):
    (window,) = cutter.cut("Wo </s></s> <s>", ["Titel", "Ende </s>."]).windows

    assert window.tokens.count(window.tokens[-1]) == 3


def test_the_tokens_are_those_of_the_models_own_tokenizer(base, cutter):
    question, title = "Скільки  коштує ትምህርቲ \U000f0000?", "أين Bücherei:"

    (window,) = cutter.cut(question, [title]).windows

    assert list(window.tokens) == AutoTokenizer.from_pretrained(base)(question, title)["input_ids"]


@torch.inference_mode()
def test_packed_windows_give_the_states_of_the_plain_model(base, cutter):
    pages = [cutter.cut("Wo?", page) for page in (LIBRARY, LIBRARY[:2])]
    windows = [page.windows[0].tokens for page in pages]
    plain = AutoModel.from_pretrained(base)
    expected = torch.cat([plain(torch.tensor([window])).last_hidden_state[0] for window in windows])

    states = TaggerNetwork(base).eval().encode(PageBatch.of(pages))

    torch.testing.assert_close(states, expected, atol=1e-3, rtol=0)


def test_selection_abstains_only_below_the_thresholds():
    point = OperatingPoint(page=0.5, best_line=0.25, line=0.6)

    assert select_lines([1.0, 0.6, 0.59, 0.9], 0.5, point) == (1, 3)
    assert select_lines([1.0, 0.6, 0.59, 0.9], 0.49, point) == ()
    assert select_lines([1.0, 0.2, 0.25], 0.5, point) == (2,)
    assert select_lines([1.0, 0.2, 0.24], 0.5, point) == ()


def test_a_further_line_must_come_near_the_best_one():
    point = OperatingPoint(page=0, best_line=0, line=0.3, share_of_best=0.5)

    assert select_lines([0.0, 0.8, 0.67, 0.66], 1, point) == (1, 2)
    assert select_lines([0.0, 1.0, 0.99], 1, point) == (1,)


def test_damaged_weights_are_refused_by_name(base, tmp_path):
    shutil.copy(SHIPPED_WEIGHTS / "calibration.json", tmp_path)
    (tmp_path / "weights.safetensors").write_bytes(b"cut off")

    with pytest.raises(InputError, match=r"weights\.safetensors cannot be read"):
        Tagger(base, tmp_path)


def test_the_shipped_weights_stay_under_25_megabytes():
    assert (SHIPPED_WEIGHTS / "weights.safetensors").stat().st_size < 25_000_000


def test_eight_bits_score_nearly_as_full_precision_does(base):
    question = "Wie lange darf ich Bücher ausleihen?"
    (served,) = Scorer(base, SHIPPED_WEIGHTS).score(question, [LIBRARY])
    (full,) = Scorer(base, SHIPPED_WEIGHTS, torch.float32).score(question, [LIBRARY])

    assert served.logit == pytest.approx(full.logit, abs=0.5)
    assert served.lines == pytest.approx(full.lines, abs=0.2)
    assert served.lines.index(max(served.lines)) == full.lines.index(max(full.lines))


@torch.inference_mode()
def test_the_served_head_judges_states_as_the_trained_one_does(base, cutter):
    network = TaggerNetwork(base).eval()
    apply_difference(network, SHIPPED_WEIGHTS)
    long_line = "Im Regal stehen Romane und Gedichte, " * 60
    pages = [cutter.cut("Was kostet das?", page) for page in ([*LIBRARY, long_line], [""], LIBRARY)]
    reading = CpuReading(TunedWeights(LAYOUT, base, SHIPPED_WEIGHTS), None)
    windows = [window.tokens for page in pages for window in page.windows]
    states = torch.cat(reading.model.run(windows, lambda _, each: torch.from_numpy(each)))

    assert len(pages[0].windows) > 1
    trained = network.judge(PageBatch.of(pages), states)
    for row, (logit, lines) in enumerate(reading(pages)):
        assert logit == pytest.approx(trained.answerable[row].item(), abs=1e-4)
        assert lines == pytest.approx(trained.lines[row, : len(lines)].sigmoid().tolist(), abs=1e-4)


def test_a_page_scores_the_same_on_any_number_of_cores(base, monkeypatch):
    def scores(threads):
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        scorer = Scorer(base, SHIPPED_WEIGHTS, cache_folder=Settings().cache_dir)
        return [scorer.score("Wo?", pages) for pages in ([LIBRARY], [LIBRARY[:3], LIBRARY] * 2)]

    assert scores("3") == scores("1")


def test_a_page_scores_the_same_whatever_is_read_beside_it(tagger):
    (alone,) = tagger.read("Was kostet das?", [LIBRARY], Mode.BALANCED)
    _, together = tagger.read("Was kostet das?", [LIBRARY[:3], LIBRARY], Mode.BALANCED)

    assert together.scores == pytest.approx(alone.scores, abs=1e-4)


def test_the_runtime_s_telemetry_is_off_before_it_is_loaded(tmp_path):
    # Stands in for the runtime, whose real import would be the very report to prevent.
    (tmp_path / "onnxruntime.py").write_text(
        "import os; print(os.environ.get('ORT_DISABLE_TELEMETRY')); raise SystemExit"
    )
    program = "from omos.inference.quantised import open_session; open_session(b'', 1)"
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path]),
        "ORT_DISABLE_TELEMETRY": "0",
    }

    assert subprocess.check_output([sys.executable, "-c", program], env=environment) == b"1\n"

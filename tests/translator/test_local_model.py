import io
import json
import os
import subprocess
import sys
import threading
import time

import pytest

from omos.inference.model_files import TRANSLATION_MODEL
from omos.translator.local_backend import LocalBackend
from tests.support.loopback import Response, loopback_server

PATIENCE = 300
# What the tiny model is taught: the reply depends on the source and the target language alone.
LESSONS = {
    ("de", "uk"): "добрий день",
    ("de", "fa"): "سلام",
    ("uk", "de"): "guten tag",
    ("en", "de"): "hallo",
}


@pytest.fixture(scope="module")
def tiny_m2m100(tmp_path_factory):
    """A random model of the default's architecture and file layout, briefly taught the lessons."""
    import sentencepiece
    import torch
    from transformers import M2M100Config, M2M100ForConditionalGeneration, M2M100Tokenizer

    folder = tmp_path_factory.mktemp("m2m100")
    pieces = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["text", *LESSONS.values()]),
        model_writer=pieces,
        model_type="word",
        hard_vocab_limit=False,
        minloglevel=2,
    )
    (folder / "sentencepiece.bpe.model").write_bytes(pieces.getvalue())
    words = [f"▁{word}" for word in " ".join(["text", *LESSONS.values()]).split()]
    vocabulary = {word: n for n, word in enumerate(["<s>", "<pad>", "</s>", "<unk>", *words])}
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    tokenizer = M2M100Tokenizer(str(folder / "vocab.json"), str(folder / "sentencepiece.bpe.model"))

    torch.manual_seed(0)
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 32, "layerdrop": 0.0}
    config = M2M100Config(
        vocab_size=len(vocabulary) + 108,
        d_model=32,
        init_std=0.1,
        **{f"{side}_{name}": n for side in ("encoder", "decoder") for name, n in sizes.items()},
    )
    model = M2M100ForConditionalGeneration(config).eval()
    examples = []
    for (tokenizer.src_lang, tokenizer.tgt_lang), reply in LESSONS.items():
        examples.append(tokenizer("text", text_target=reply, return_tensors="pt"))
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(80):
        optimizer.zero_grad()
        sum(model(**example).loss for example in examples).backward()
        optimizer.step()

    tokenizer.save_pretrained(folder)
    config.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    return folder


def test_m2m100_is_told_both_languages(tiny_m2m100):
    backend = LocalBackend(str(tiny_m2m100))
    pairs = [("de", "uk"), ("de-si", "prs"), ("uk", "de"), ("en", "de")]

    replies = [backend.translate(["text"], *pair, PATIENCE)[0] for pair in pairs]
    supported = [
        code for code in ("so", "am", "sr-latn", "ti", "kmr") if backend.supports("de", code)
    ]
    backend.close()

    assert replies == list(LESSONS.values())
    assert supported == ["so", "am", "sr-latn"]


def test_a_marian_model_serves_its_own_pair_and_never_a_text_cut_short(tiny_m2m100, tmp_path):
    from transformers import MarianConfig, MarianMTModel, MarianTokenizer

    from omos.translator.seq2seq import Seq2SeqModel

    pieces, vocabulary = (str(tiny_m2m100 / n) for n in ("sentencepiece.bpe.model", "vocab.json"))
    tokenizer = MarianTokenizer(pieces, pieces, vocabulary, source_lang="de", target_lang="uk")
    sizes = {"encoder_layers": 1, "decoder_layers": 1, "d_model": 16}
    tokens = {"pad_token_id": 1, "decoder_start_token_id": 1, "eos_token_id": 2}
    model = MarianMTModel(MarianConfig(vocab_size=len(tokenizer), **sizes, **tokens))
    # This model says one word for ever.
    model.final_logits_bias[0, [2, 5]] = model.final_logits_bias.new_tensor([-1e4, 1e4])
    model.generation_config.forced_eos_token_id = 2
    tokenizer.save_pretrained(tmp_path)
    model.save_pretrained(tmp_path)

    loaded = Seq2SeqModel(tmp_path)

    assert loaded.targets_by_source == {"de": ["uk"]}
    assert loaded.translate(["text"], "de", "uk", deadline=time.time() + PATIENCE) == [""]


def test_every_sentence_of_a_paragraph_is_translated(t5_backend):
    paragraph = "The house is small. The school is closed today. My son needs a doctor."

    (translation,) = t5_backend.translate([paragraph], "en", "de", PATIENCE)

    assert all(word in translation for word in ("Haus", "Schule", "Arzt"))


def test_a_folder_without_a_model_is_an_obstacle_with_a_remedy(tmp_path):
    backend = LocalBackend(str(tmp_path))

    assert not backend.supports("en", "de")
    assert "could not be loaded" in backend.obstacle()
    backend.close()


def run_with_hub(script, hub, tmp_path):
    environment = os.environ | {
        "HF_ENDPOINT": hub.url,
        "HF_HOME": str(tmp_path),
        "HF_HUB_CACHE": str(tmp_path),
        "HF_HUB_OFFLINE": "0",
        "OMOS_TRANSLATORS": "local",
    }
    prelude = (
        "import sys\n"
        "from omos.settings import load_settings\n"
        "from omos.wiring.translation import build_translator\n"
    )
    pipe = subprocess.PIPE
    command = [sys.executable, "-c", prelude + script]
    return subprocess.Popen(
        command, env=environment, stdin=pipe, stdout=pipe, stderr=pipe, text=True
    )


def test_a_hanging_download_holds_up_neither_a_question_nor_the_exit(tmp_path):
    asked, released = threading.Event(), threading.Event()

    def hang(request):
        asked.set()
        released.wait()
        return Response(status=404)

    script = (
        "translator = build_translator(load_settings(), await_model=True)\n"
        "input()\n"
        "print(translator.translate_message('Hello', 'en', 'de'), 'torch' in sys.modules)\n"
        "print(translator.notice())"
    )
    with loopback_server(hang) as hub, run_with_hub(script, hub, tmp_path) as process:
        assert asked.wait(PATIENCE)
        output, _ = process.communicate("\n", timeout=PATIENCE)
        released.set()

    assert process.returncode == 0
    assert output.startswith("None False\nNo machine translation")
    assert "still loading" in output


def test_a_failed_download_is_reported_with_its_remedy(tmp_path):
    script = "build_translator(load_settings())\ninput()"
    with (
        loopback_server(lambda request: Response(status=403)) as hub,
        run_with_hub(script, hub, tmp_path) as process,
    ):
        warning = process.stderr.readline()
        process.communicate("\n")

    assert "facebook/m2m100_418M could not be downloaded" in warning
    assert any(TRANSLATION_MODEL.revision in request.path for request in hub.requests)
    assert not any("main" in request.path for request in hub.requests)


def test_a_one_shot_command_starts_no_download(tmp_path):
    script = (
        "translator = build_translator(load_settings(), one_shot=True)\n"
        "print(translator.translate_message('Hello', 'en', 'de'), translator.notice())"
    )
    with (
        loopback_server(lambda request: Response(status=403)) as hub,
        run_with_hub(script, hub, tmp_path) as process,
    ):
        output, _ = process.communicate()

    assert output.startswith("None No machine translation")
    assert "not on disk" in output
    assert hub.requests == []

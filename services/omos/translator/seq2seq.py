"""A Hugging Face translation model of the M2M100, Marian or T5 family."""

import re
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from omos.inference.hardware import best_device
from omos.inference.model_files import ModelUnavailableError
from omos.language.sentences import split_message

_BATCH_SENTENCES = 8
# These models learnt from single sentences, and silently drop parts of anything longer.
_MOST_INPUT_TOKENS = 160
# One beam loops more often; the five that M2M100 comes with are slow on a CPU.
_BEAMS = 2


class Seq2SeqModel:
    """Languages are base codes. Not thread-safe."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(folder)
        self._model = AutoModelForSeq2SeqLM.from_pretrained(folder).to(best_device()).eval()
        # Ending a text by force would hide that it was cut short.
        self._model.generation_config.forced_eos_token_id = None
        self._language_ids: dict[str, int] = getattr(self._tokenizer, "lang_code_to_id", {})
        self._prefixes = _task_prefixes(self._model.config, self._tokenizer)
        if not self.targets_by_source:
            raise ModelUnavailableError(
                "The translation model does not name its languages; "
                "choose one of the M2M100, Marian or T5 family."
            )

    @property
    def targets_by_source(self) -> dict[str, list[str]]:
        targets = {source: list(self._language_ids) for source in self._language_ids}
        for source, target in self._prefixes:
            targets.setdefault(source, []).append(target)
        return targets

    def translate(
        self, texts: Sequence[str], source: str, target: str, deadline: float
    ) -> list[str]:
        """A text with a sentence that is unfinished at `deadline` (epoch seconds) is empty."""
        split = [list(self._sentences(text, source)) for text in texts]
        pending = sorted({sentence for parts in split for sentence in parts}, key=_by_length)
        done: dict[str, str] = {}
        for start in range(0, len(pending), _BATCH_SENTENCES):
            batch = pending[start : start + _BATCH_SENTENCES]
            done.update(zip(batch, self._generate(batch, source, target, deadline), strict=True))
        translated = ([done[sentence] for sentence in parts] for parts in split)
        return [" ".join(parts) if all(parts) else "" for parts in translated]

    def _sentences(self, text: str, language: str) -> Iterator[str]:
        for sentence in split_message(text, language):
            yield from self._short_enough(sentence)

    def _short_enough(self, text: str) -> Iterator[str]:
        if len(self._tokenizer.tokenize(text)) <= _MOST_INPUT_TOKENS:
            yield text
            return
        middle = len(text) // 2
        gaps = list(re.finditer(r"[,;:،]\s", text)) or list(re.finditer(r"\s", text))
        cut = min((gap.end() for gap in gaps), key=lambda end: abs(end - middle), default=middle)
        yield from self._short_enough(text[:cut].strip())
        yield from self._short_enough(text[cut:].strip())

    def _generate(self, batch: list[str], source: str, target: str, deadline: float) -> list[str]:
        if time.time() >= deadline:
            return [""] * len(batch)
        if self._language_ids:
            self._tokenizer.src_lang = source
        prefix = self._prefixes.get((source, target), "")
        inputs = self._tokenizer([prefix + s for s in batch], return_tensors="pt", padding=True)
        with torch.inference_mode():
            outputs = self._model.generate(
                **inputs.to(self._model.device),
                forced_bos_token_id=self._language_ids.get(target),
                do_sample=False,
                num_beams=_BEAMS,
                max_new_tokens=3 * inputs["input_ids"].shape[1] + 10,
                max_time=deadline - time.time(),
            )
        in_time = time.time() < deadline
        return [self._decoded(tokens) if in_time else "" for tokens in outputs.tolist()]

    def _decoded(self, tokens: list[int]) -> str:
        # The first token starts the decoder, and M2M100's second one names the language.
        written = tokens[2:] if self._language_ids else tokens[1:]
        if self._tokenizer.eos_token_id not in written:
            return ""
        return str(self._tokenizer.decode(written, skip_special_tokens=True)).strip()


def _by_length(sentence: str) -> tuple[int, str]:
    return len(sentence), sentence


def _task_prefixes(config: Any, tokenizer: Any) -> dict[tuple[str, str], str]:
    """The pairs of a model without language tokens, each with the words that select it."""
    if config.model_type == "marian" and tokenizer.source_lang and tokenizer.target_lang:
        return {(tokenizer.source_lang, tokenizer.target_lang): ""}
    return {
        (pair[1], pair[2]): task["prefix"]
        for name, task in (getattr(config, "task_specific_params", None) or {}).items()
        if (pair := re.fullmatch(r"translation_(\w+)_to_(\w+)", name))
    }

"""The vocabulary that both models share."""

from functools import cache
from pathlib import Path

from sentencepiece import SentencePieceProcessor

START, PADDING, END, _UNKNOWN = 0, 1, 2, 3


class Tokeniser:
    def __init__(self, model_folder: Path) -> None:
        # The same tokens as the model's tokenizer.json gives, in a tenth of the memory.
        self._pieces = _pieces(model_folder / "sentencepiece.bpe.model")

    def __call__(self, text: str) -> list[int]:
        # The model numbers the pieces one higher, and has its own number for an unknown one.
        return [piece + 1 if piece else _UNKNOWN for piece in self._pieces.encode(text)]


@cache
def _pieces(file: Path) -> SentencePieceProcessor:
    return SentencePieceProcessor(str(file))

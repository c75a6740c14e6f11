from zlib import crc32

import numpy as np

from omos.answering.triage.examples import written_examples
from omos.domain import Outcome, Question
from omos.wiring.triage import build_triage


class LetterEmbedder:
    """Stands in for an embedding model that the shipped weights do not know."""

    version = "letters"

    def __init__(self):
        self.embedded = 0

    def embed(self, texts):
        self.embedded += len(texts)
        vectors = np.zeros((len(texts), 128), dtype=np.float32)
        for row, text in zip(vectors, texts, strict=True):
            np.add.at(row, [crc32(text[at : at + 3].encode()) % 128 for at in range(len(text))], 1)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def test_another_embedder_gets_its_own_weights_fitted_once(tmp_path, monkeypatch):
    # With all of the examples, the fit takes half a minute.
    english = [example for example in written_examples() if example.language == "en"]
    monkeypatch.setattr("omos.answering.triage.fitting.written_examples", lambda: english)
    build_triage(LetterEmbedder(), tmp_path)
    embedder = LetterEmbedder()
    triage = build_triage(embedder, tmp_path)

    assert embedder.embedded == 1
    question = Question(text="Thank you very much for your help", region="musterstadt")
    assert triage.check(question, "en").outcome is Outcome.SMALLTALK

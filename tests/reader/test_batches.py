from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from omos.domain import Mode
from omos.reader.batches import Batcher
from omos.reader.windows import Window, WindowedPage


def page(number):
    return WindowedPage((Window((number,) * 10, (0,) * 10),), ())


class Model:
    def __init__(self, room_in_pages=100, poison=None):
        self.room, self.poison = room_in_pages, poison
        self.batch_sizes = []

    def __call__(self, pages):
        numbers = [each.windows[0].tokens[0] for each in pages]
        self.batch_sizes.append(len(pages))
        if len(pages) > self.room:
            raise torch.OutOfMemoryError
        if self.poison in numbers:
            raise ValueError("poison")
        return numbers


def ask_at_once(batcher, count):
    with ThreadPoolExecutor(count) as pool:
        return [pool.submit(batcher.run, [page(number)]) for number in range(count)]


def test_concurrent_questions_share_a_pass_and_get_their_own_results():
    model = Model()

    answers = ask_at_once(Batcher(model, batch_tokens=40, wait_seconds=60), 8)

    assert [answer.result() for answer in answers] == [[number] for number in range(8)]
    assert model.batch_sizes == [4, 4]


def test_a_lone_question_does_not_wait_for_a_full_batch():
    assert Batcher(Model(), batch_tokens=1000, wait_seconds=0.01).run([page(7)]) == [7]


def test_running_out_of_memory_halves_this_batch_and_the_later_ones():
    model = Model(room_in_pages=4)
    batcher = Batcher(model, batch_tokens=80, wait_seconds=0)

    assert batcher.run([page(number) for number in range(16)]) == list(range(16))
    assert model.batch_sizes == [8, 4, 4, 4, 4]


def test_a_bad_page_fails_alone():
    answers = ask_at_once(Batcher(Model(poison=2), batch_tokens=40, wait_seconds=60), 4)

    with pytest.raises(ValueError, match="poison"):
        answers.pop(2).result()
    assert [answer.result() for answer in answers] == [[0], [1], [3]]


def test_a_page_scores_the_same_alone_and_in_a_batch(tagger):
    pages = [["Bad", "Das Bad öffnet um 9 Uhr."], ["Zoo", "Der Zoo ist groß.", "Er kostet 5 Euro."]]

    together = tagger.read("Wann öffnet das Bad?", pages, Mode.BALANCED)

    for each, reading in zip(pages, together, strict=True):
        (alone,) = tagger.read("Wann öffnet das Bad?", [each], Mode.BALANCED)
        assert reading.scores == pytest.approx(alone.scores, abs=0.02)

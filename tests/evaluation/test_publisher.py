import pytest

from omos.domain import InputError
from omos.evaluation.publisher import (
    DownloadError,
    LocalCopy,
    Publisher,
    retranslated_file,
    split_file,
    with_questions_of,
)
from tests.evaluation.scripted import example, record
from tests.support.loopback import Response, loopback_server
from tests.support.needs import shared_path

DEV = split_file("dev", "de")


@pytest.mark.parametrize("folder", ["", "dataset", "dataset/languages"])
def test_finds_a_split_from_any_top_folder_of_the_layout(folder):
    assert len(LocalCopy(shared_path("data/omos-qa") / folder).examples(DEV)) == 193


@pytest.mark.parametrize("through", ["ar", "fr", "uk"])
def test_finds_the_retranslated_files(through):
    examples = LocalCopy(shared_path("data/omos-qa")).examples(retranslated_file("dev", through))

    assert {(each.language, each.source_language) for each in examples} == {("de", through)}


def test_names_the_file_that_a_copy_lacks(tmp_path):
    with pytest.raises(InputError, match=r"languages/de/splits/dev_de\.json"):
        LocalCopy(tmp_path).examples(DEV)


def test_joins_questions_to_pages_by_id():
    pages = [example("1"), example("2")]
    questions = [example("2", "Two?", lines=("Other",)), example("1", "One?")]

    assert with_questions_of(pages, questions) == [example("1", "One?"), example("2", "Two?")]
    with pytest.raises(InputError, match="question 1 is missing"):
        with_questions_of(pages, questions[:1])


def test_downloads_a_file_once_for_each_address(tmp_path):
    with loopback_server(lambda request: Response([record()])) as server:
        for commit in ("first", "first", "second"):
            assert len(Publisher(f"{server.url}/{commit}/", tmp_path).examples(DEV)) == 1

    assert [request.path for request in server.requests] == [f"/first/{DEV}", f"/second/{DEV}"]


@pytest.mark.parametrize(
    "failure",
    [
        Response(status=404),
        Response(b"<html>Please log in</html>"),
        Response(b"[", headers={"Content-Length": "900"}),
    ],
)
def test_a_failed_download_is_not_kept(tmp_path, failure):
    replies = iter([failure, Response([record()])])
    with loopback_server(lambda request: next(replies)) as server:
        publisher = Publisher(server.url, tmp_path)
        with pytest.raises(DownloadError, match="--data"):
            publisher.examples(DEV)

        assert len(publisher.examples(DEV)) == 1

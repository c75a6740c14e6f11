import pytest

from omos.domain import InputError
from omos.evaluation.gold_pages import guide_questions
from omos.evaluation.publisher import LocalCopy, split_file
from omos.guide.sources.local_files import load_guides
from tests.evaluation.scripted import GUIDE, REGION, example, path_of, write_json
from tests.support.needs import shared_path

GUIDES = {REGION: GUIDE}


def test_finds_the_same_ninety_dev_questions_in_every_language():
    regions = ("lkaugsburg", "rems-murr-kreis")
    exports = [shared_path(f"data/integreat/{region}/de/pages.json") for region in regions]
    guides = load_guides(exports)
    dataset = LocalCopy(shared_path("data/omos-qa"))

    german, *others = (
        {
            question.example.id: question.gold_path
            for question in guide_questions(
                dataset.examples(split_file("dev", code)), guides, exports
            )
        }
        for code in ("de", "en", "ar")
    )

    assert len(german) == 90
    assert others == [german, german]


@pytest.mark.parametrize(
    "reference",
    [
        {"page_id": "7"},
        {"page_id": "8", "city": " Musterstadt "},
        {"page_id": path_of("courses", "en")},
        {"page_id": "edited since", "lines": ("Courses", "Free.")},
    ],
)
def test_finds_the_german_page_by_id_path_or_title(tmp_path, reference):
    english = {"id": "8", "path": path_of("courses", "en")}
    export = [{"id": 7, "path": path_of("kurse"), "available_languages": {"en": english}}]
    write_json(tmp_path / "de" / "PAGES.JSON", export)
    asked = example(**{"lines": ("Another title", "Free.")} | reference)

    [question] = guide_questions([asked], GUIDES, [tmp_path])

    assert question.gold_path == path_of("kurse")


def test_says_how_many_questions_it_leaves_out(capsys):
    assert len(guide_questions([example(), example(city="muenchen")], GUIDES, [])) == 1
    assert "left out, with no page here: 1." in capsys.readouterr().err


def test_refuses_questions_of_which_none_fits_the_guide():
    with pytest.raises(InputError, match=r"\(muenchen, musterstadt\).*--pages"):
        guide_questions([example(city="muenchen"), example(city=REGION, answers=())], GUIDES, [])

import pytest

from omos.answering.fitted_weights import Weighings
from omos.answering.pipeline import Pipeline
from omos.answering.section_reader import SectionReader
from omos.domain import Mode, Question
from omos.guide.sources.local_files import SAMPLE_REGION, load_guides
from omos.inference import SHIPPED_WEIGHTS
from omos.settings import Settings
from omos.wiring.answering import build_intake, build_retriever
from omos.wiring.translation import build_translator


@pytest.fixture(scope="session")
def guides():
    return load_guides([])


@pytest.fixture(scope="session")
def pipeline(embedder, tagger, guides):
    return Pipeline(
        intake=build_intake(Settings(), embedder),
        translator=build_translator(Settings(), one_shot=True),
        guides=build_retriever(Settings(), guides, embedder),
        reader=SectionReader(tagger, Weighings.load(SHIPPED_WEIGHTS).judge, Mode.CAUTIOUS),
    )


@pytest.fixture(scope="session")
def ask(pipeline):
    return lambda text, language="de", history=(): pipeline.answer(
        Question(text=text, region=SAMPLE_REGION, ui_language=language, history=history)
    )

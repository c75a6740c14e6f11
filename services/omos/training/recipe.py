"""Makes every shipped weight and threshold, in steps that a second run skips once they are done.

One district is kept out until the last round. The folder `new-district` therefore shows what a
district can expect whose guide nobody has labelled.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from random import Random

from omos.inference.embedder import Encoder
from omos.language.languages import GERMAN
from omos.needs.recognition import Heads
from omos.training import run
from omos.training.corpus import INVENTED_ANSWERS, INVENTED_PAGES, Corpus
from omos.training.encoder_lessons import draw_batches, utterances
from omos.training.encoder_trainer import fit_encoder
from omos.training.page_lessons import draw_lessons
from omos.training.section_lessons import (
    draw_ask_lessons,
    draw_rival_lessons,
    draw_section_lessons,
    draw_situation_lessons,
)
from omos.training.topics import group_translations, with_wrong_pages
from omos.training.triage_trainer import fit_triage
from omos.training.trials import Models, TrialGround
from omos.training.weighing_trainer import fit_weighings
from omos.training.words_trainer import fit_trust, fit_words

START, NEW_DISTRICT, FINAL = "start", "new-district", "final"
_ALL_GUIDES, _SITUATIONS, _RIVALS = "all-guides", "situations", "rivals"
_BLEND, _INVENTED = "blend", "invented"

_AUGSBURG, _REMS_MURR = "lkaugsburg.de", "rems-murr-kreis.de"
# Plain text with no markup, and other pages in each language.
_MUNICH, _MUNICH_ENGLISH = "muenchen.de", "muenchen.en"
_REAL_GUIDES = (_AUGSBURG, _REMS_MURR, _MUNICH, _MUNICH_ENGLISH)
_STATED_SITUATIONS = {_AUGSBURG: 480, _REMS_MURR: 480, _MUNICH: 310}
_SECTION_BATCH_LESSONS = 12
# The later rounds forget when a whole page has no answer. This brings it back at little cost.
_SHARE_OF_THE_START = 0.4


@dataclass(frozen=True, slots=True, kw_only=True)
class ReaderRound:
    after: str
    # From each guide, and from OMoS-QA so that the reader forgets nothing.
    section_lessons: Mapping[str, int]
    page_lessons: int
    # For each guide, the messages that meet the sections which the encoder finds for them.
    rival_messages: Mapping[str, int] = field(default_factory=dict)
    # For each guide, how many of the messages that were written for its pages.
    asks: Mapping[str, int] = field(default_factory=dict)
    # The same, of those whose asker states their situation.
    situations: Mapping[str, int] = field(default_factory=dict)
    # From the model-labelled questions about the pages of OMoS-QA.
    generated_lessons: int = 0
    rate_share: float


@dataclass(frozen=True, slots=True, kw_only=True)
class EncoderRound:
    after: str
    guides: Collection[str]
    steps: int
    excerpts: int = 14
    # With fewer wordings, the messages that were written for pages get more of the steps.
    wordings_one_in: int = 1


START_ENCODER_STEPS = 800
ENCODER_ROUNDS = {
    NEW_DISTRICT: EncoderRound(after=START, guides=(_AUGSBURG,), steps=220),
    _ALL_GUIDES: EncoderRound(after=NEW_DISTRICT, guides=_REAL_GUIDES, steps=450),
    FINAL: EncoderRound(
        after=_ALL_GUIDES,
        guides=(*_REAL_GUIDES, INVENTED_PAGES, INVENTED_ANSWERS),
        steps=330,
        excerpts=12,
        wordings_one_in=3,
    ),
}
READER_ROUNDS = {
    NEW_DISTRICT: ReaderRound(
        after=START, section_lessons={_AUGSBURG: 6_000}, page_lessons=600, rate_share=1
    ),
    _ALL_GUIDES: ReaderRound(
        after=NEW_DISTRICT,
        section_lessons={_AUGSBURG: 1_600, _REMS_MURR: 3_600, _MUNICH: 1_500, _MUNICH_ENGLISH: 700},
        page_lessons=1_300,
        rate_share=0.7,
    ),
    _SITUATIONS: ReaderRound(
        after=_ALL_GUIDES,
        section_lessons={_AUGSBURG: 350, _REMS_MURR: 450, _MUNICH: 200},
        page_lessons=450,
        situations=_STATED_SITUATIONS,
        rate_share=0.7,
    ),
    _RIVALS: ReaderRound(
        after=_SITUATIONS,
        section_lessons={},
        page_lessons=1_000,
        rival_messages={_AUGSBURG: 700, _REMS_MURR: 700, _MUNICH: 450},
        situations=_STATED_SITUATIONS,
        rate_share=0.6,
    ),
}
ROUNDS_AFTER_THE_BLEND = {
    _INVENTED: ReaderRound(
        after=_BLEND,
        section_lessons=dict.fromkeys(_REAL_GUIDES, 310),
        page_lessons=950,
        generated_lessons=1_250,
        asks={INVENTED_PAGES: 5_500, INVENTED_ANSWERS: 1_100} | dict.fromkeys(_REAL_GUIDES, 300),
        rate_share=0.9,
    ),
    FINAL: ReaderRound(
        after=_INVENTED,
        section_lessons={},
        page_lessons=830,
        generated_lessons=950,
        rival_messages=dict.fromkeys((_AUGSBURG, _REMS_MURR, _MUNICH), 140),
        asks={
            _AUGSBURG: 1_930,
            _REMS_MURR: 1_950,
            _MUNICH: 1_200,
            INVENTED_PAGES: 980,
            INVENTED_ANSWERS: 490,
        },
        rate_share=0.9,
    ),
}
# The folders that can be served, and the guides on which their weighings are fitted.
_TRIED_ON = {NEW_DISTRICT: (_AUGSBURG, _MUNICH), FINAL: (_MUNICH, _AUGSBURG, _REMS_MURR)}
_TRIAL_MESSAGES = 400


@dataclass(frozen=True, slots=True, kw_only=True)
class Recipe:
    corpus: Corpus
    encoder_base: Path
    reader_base: Path
    out: Path

    def steps(self) -> dict[str, Callable[[], None]]:
        """In order, by the file that each writes last."""
        steps: dict[str, Callable[[], None]] = {
            f"{START}/weights.safetensors": self._start_reader,
            f"{START}/encoder.safetensors": self._start_encoder,
        }
        for name in ENCODER_ROUNDS:
            steps[f"{name}/encoder.safetensors"] = partial(self._encoder, name)
        for name, plan in READER_ROUNDS.items():
            steps[f"{name}/weights.safetensors"] = partial(self._reader, name, plan)
        steps[f"{_BLEND}/weights.safetensors"] = self._blended_reader
        for name, plan in ROUNDS_AFTER_THE_BLEND.items():
            steps[f"{name}/weights.safetensors"] = partial(self._reader, name, plan)
        for name in _TRIED_ON:
            steps |= {
                f"{name}/triage.safetensors": partial(self._triage, name),
                f"{name}/words.safetensors": partial(self._words, name),
                f"{name}/calibration.json": partial(self._calibration, name),
                f"{name}/weighings.json": partial(self._weighings, name),
            }
        return steps

    def make(self, files: Collection[str] = ()) -> None:
        """Make these files, or all, unless they are there."""
        for file, step in self.steps().items():
            if file in (files or [file]) and not (self.out / file).exists():
                (self.out / file).parent.mkdir(parents=True, exist_ok=True)
                step()

    def _start_reader(self) -> None:
        topics = group_translations((*self.corpus.qa_train, *self.corpus.page_questions))
        run.tune(self._run(None, START), draw_lessons(with_wrong_pages(topics), Random(0)))

    def _start_encoder(self) -> None:
        corpus = replace(self.corpus, guides={}, triage_examples=())
        batches = draw_batches(corpus, steps=START_ENCODER_STEPS, excerpts=3, seed=0)
        fit_encoder(self.encoder_base, None, self.out / START, batches, rate=1.7e-4)

    def _encoder(self, name: str) -> None:
        plan = ENCODER_ROUNDS[name]
        wordings = self.corpus.wordings[:: plan.wordings_one_in]
        corpus = replace(self._seen_in(name), wordings=wordings)
        batches = draw_batches(corpus, steps=plan.steps, excerpts=plan.excerpts, seed=len(name))
        start, out = self.out / plan.after, self.out / name
        fit_encoder(self.encoder_base, start, out, batches, rate=1e-4)

    def _triage(self, name: str) -> None:
        encoder = Encoder(self.encoder_base, self.out / name)
        fit_triage(encoder, self.corpus).save(self.out / name)

    def _words(self, name: str) -> None:
        folder = self.out / name
        heads = Heads.load(folder)
        said = [each.message for each in utterances(self._seen_in(name))]
        held_out = [each for each in self.corpus.wordings if each.is_held_out]
        encoder = Encoder(self.encoder_base, folder)
        for fitted in fit_trust(heads, fit_words(said, heads.labels), encoder, held_out):
            fitted.save(folder)

    def _reader(self, name: str, plan: ReaderRound) -> None:
        random, guides = Random(name), self.corpus.guides
        draws = [
            draw
            for guide, count in plan.section_lessons.items()
            for draw in draw_section_lessons(guides[guide], self.corpus.wordings, count, random)
        ]
        encoder = Encoder(self.encoder_base, self.out / _ALL_GUIDES)
        for guide, count in plan.rival_messages.items():
            draws += draw_rival_lessons(guides[guide], self.corpus.wordings, count, encoder, random)
        for guide, count in plan.asks.items():
            draws += draw_ask_lessons(guides[guide], count, encoder, random)
        for guide, count in plan.situations.items():
            draws += draw_situation_lessons(guides[guide], count, random)
        for examples, count in (
            (self.corpus.qa_train, plan.page_lessons),
            (self.corpus.page_questions, plan.generated_lessons),
        ):
            topics = with_wrong_pages(group_translations(examples)) if count else []
            draws += ([lesson] for lesson in draw_lessons(topics, random)[:count])
        random.shuffle(draws)
        lessons = [lesson for draw in draws for lesson in draw]
        run.tune(self._run(plan.after, name), lessons, plan.rate_share, _SECTION_BATCH_LESSONS)

    def _blended_reader(self) -> None:
        run.blend(self._run(_RIVALS, _BLEND), self.out / START, _SHARE_OF_THE_START)

    def _calibration(self, name: str) -> None:
        # Only `omos eval reader` needs all languages' thresholds, and only for what is shipped.
        examples = (e for e in self.corpus.qa_dev if name == FINAL or e.language == GERMAN)
        dev = with_wrong_pages(group_translations(examples))
        run.calibrate_reader(self._run(None, name), dev)

    def _weighings(self, name: str) -> None:
        tried_on, folder = _TRIED_ON[name], self.out / name
        models = Models(self.encoder_base, self.reader_base, folder)
        # Every third is left for the tests, and each guide gets a share of the others.
        reviewed = [each for number, each in enumerate(self.corpus.reviewed_answers) if number % 3]
        seen = [self.corpus.guides[guide] for guide in tried_on]
        # Networks are far surer of the guides that they have learnt, and most districts' are new.
        guides = [*seen, *self.corpus.unseen_guides]
        grounds = [
            TrialGround(models, pages, reviewed[i :: len(guides)], is_unseen=i >= len(seen))
            for i, pages in enumerate(guides)
        ]
        fit_weighings(grounds, self.corpus.wordings, _TRIAL_MESSAGES).save(folder)

    def _seen_in(self, name: str) -> Corpus:
        seen = ENCODER_ROUNDS[name].guides
        return replace(self.corpus, guides={guide: self.corpus.guides[guide] for guide in seen})

    def _run(self, start: str | None, name: str) -> run.Run:
        folder = self.out / start if start else None
        return run.Run(base_model=self.reader_base, start=folder, out=self.out / name)

"""Draws what the encoder sees: messages with what they mean, and sections with their askers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import TypeVar

from omos.guide.readable import prose, readable_sections
from omos.needs.catalogue import catalogue
from omos.needs.recognition import NoNeed
from omos.training.corpus import Corpus
from omos.training.labels import LabelledPage
from omos.training.typing_habits import as_typed
from omos.training.wordings import LabelledMessage
from omos.triage.verdict import Intent

_Item = TypeVar("_Item")

_MESSAGES = 96
_SECTIONS_OF_ONE_PAGE = 3
_PASSAGE_CHARACTERS = 400
_JOINED_SHARE = 0.1


@dataclass(frozen=True, slots=True)
class Utterance:
    message: LabelledMessage
    # Whether these were labelled, so that having none means something.
    has_facet: bool = False
    has_groups: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class LessonExcerpt:
    text: str
    # Those that it serves, and those for which it must not count as wrong.
    needs: tuple[str, ...] = ()
    near_needs: tuple[str, ...] = ()
    questions: tuple[LabelledMessage, ...]


@dataclass(frozen=True, slots=True)
class Batch:
    utterances: tuple[Utterance, ...]
    excerpts: tuple[LessonExcerpt, ...]


def utterances(corpus: Corpus) -> list[Utterance]:
    own = [each for each in corpus.wordings if not each.is_held_out]
    asks = dict.fromkeys(
        ask.message for g in corpus.guides.values() for page in g for ask in page.asks if ask.lines
    )
    entries = [
        LabelledMessage(text=text, language="", label=need.id, facet=facets.get(text))
        for need in catalogue().values()
        for facets in [{text: facet for facet, text in need.facets.items()}]
        for text in (*need.descriptions(), *need.terms[:2])
    ]
    return [
        *(Utterance(each, has_facet=True, has_groups=True) for each in own),
        *(Utterance(replace(each, intent=Intent.QUESTION), bool(each.facet)) for each in entries),
        *(Utterance(each, has_groups=True) for each in asks if not each.is_held_out),
        *(
            Utterance(
                LabelledMessage(
                    text=each.text, language=each.language, label=None, intent=each.intent
                )
            )
            for each in corpus.triage_examples
        ),
    ]


def draw_batches(corpus: Corpus, *, steps: int, excerpts: int, seed: int) -> list[Batch]:
    random = Random(seed)
    said = utterances(corpus)
    wordings: dict[str | None, list[LabelledMessage]] = defaultdict(list)
    for wording in (each for each in corpus.wordings if not each.is_held_out):
        wordings[wording.label].append(wording)
    pages = [page for guide in corpus.guides.values() for page in guide]
    groups = [group for page in pages for group in _of_labelled_page(page)]
    published = list(_of_page_questions(corpus))
    sources = [_endless(each, random) for each in (groups, groups, published) if each]
    messages = _endless(said, random)

    def draw() -> Batch:
        shown: list[LessonExcerpt] = []
        while len(shown) < excerpts:
            shown += (_asked(each, wordings, random) for each in next(random.choice(sources)))
        varied = (_varied(next(messages), wordings, random) for _ in range(_MESSAGES))
        return Batch(tuple(varied), tuple(shown))

    return [draw() for _ in range(steps)]


def _endless(items: Sequence[_Item], random: Random) -> Iterator[_Item]:
    while True:
        yield from random.sample(items, len(items))


def _varied(
    utterance: Utterance, wordings: dict[str | None, list[LabelledMessage]], random: Random
) -> Utterance:
    """Now and then with a self-description before it or a follow-up after it, as in a dialogue."""
    message = utterance.message
    if utterance.has_facet and utterance.has_groups and message.label in catalogue():
        kind = random.choice((NoNeed.SITUATION, NoNeed.FOLLOW_UP))
        fitting = (each for each in wordings[kind] if each.language == message.language)
        if random.random() < _JOINED_SHARE and not message.groups and (others := list(fitting)):
            other = random.choice(others)
            texts = (other.text, message.text)[:: 1 if kind is NoNeed.SITUATION else -1]
            facet = other.facet or message.facet
            message = replace(message, text=" ".join(texts), facet=facet, groups=other.groups)
    return replace(utterance, message=replace(message, text=as_typed(message.text, random)))


def _asked(
    excerpt: LessonExcerpt, wordings: dict[str | None, list[LabelledMessage]], random: Random
) -> LessonExcerpt:
    """With up to two of its questions, or else a wording of one of its needs."""
    chosen = random.sample(excerpt.questions, min(2, len(excerpt.questions)))
    if excerpt.needs and not chosen:
        chosen = [random.choice(wordings[random.choice(excerpt.needs)])]
    typed = (replace(each, text=as_typed(each.text, random)) for each in chosen)
    return replace(excerpt, questions=tuple(typed))


def _of_labelled_page(labelled: LabelledPage) -> Iterator[list[LessonExcerpt]]:
    """A page's sections come together, so that each is the others' hard negative."""
    excerpts = []
    for section in readable_sections(labelled.page):
        lines = set(section.lines)
        services = labelled.services.items()
        asks = (
            ask.message
            for ask in labelled.asks
            if not ask.message.is_held_out and ask.lines & lines
        )
        excerpts.append(
            LessonExcerpt(
                text=prose(labelled.page, section),
                needs=tuple(need for need, service in services if service.main & lines),
                near_needs=tuple(need for need, service in services if service.lines & lines),
                questions=tuple(asks),
            )
        )
    for start in range(0, len(excerpts), _SECTIONS_OF_ONE_PAGE):
        yield excerpts[start : start + _SECTIONS_OF_ONE_PAGE]


def _of_page_questions(corpus: Corpus) -> Iterator[list[LessonExcerpt]]:
    """These keep the open search alive: their questions are finer than any need."""
    by_start: dict[tuple[tuple[str, ...], int], list[LabelledMessage]] = defaultdict(list)
    german = {each.id: each for each in corpus.qa_train if each.language == "de"}
    for example in (*corpus.qa_train, *corpus.page_questions):
        page = german.get(example.id, example)
        if page.answers:
            message = LabelledMessage(text=example.question, language=example.language, label=None)
            by_start[page.lines, max(1, page.answers[0] // 4 * 4)].append(message)
    for (lines, start), questions in by_start.items():
        reach = max(_PASSAGE_CHARACTERS, len(" ".join(lines[start : start + 4])))
        text = f"{lines[0]}. {' '.join(lines[start:])[:reach]}"
        yield [LessonExcerpt(text=text, questions=tuple(questions))]

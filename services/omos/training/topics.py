"""Groups labelled questions with their translations, and finds the wrong pages for each."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from omos.domain import Line, Page
from omos.evaluation.dataset import Example
from omos.progress import track
from omos.reader.ports import Document

_WRONG_PAGES = 5

# Given a guide's pages and some questions, returns the best pages for each question.
Ranker = Callable[[Sequence[Page], Sequence[str]], Sequence[Sequence[Page]]]


@dataclass(frozen=True, slots=True)
class Topic:
    """One labelled question, in every language it came in."""

    versions: tuple[Example, ...]
    wrong_pages: tuple[Document, ...] = ()
    # Other questions about the same page, as a conversation might have begun.
    neighbours: tuple[str, ...] = ()

    @property
    def original(self) -> Example:
        return next(filter(_is_original, self.versions), self.versions[0])


def group_translations(examples: Iterable[Example]) -> list[Topic]:
    """Examples with the same id, page and labels are translations of one another."""
    groups = defaultdict(list)
    for example in examples:
        groups[example.id, example.page_id, len(example.lines), example.answers].append(example)
    topics = [Topic(tuple(versions)) for versions in groups.values()]
    asked = defaultdict(list)
    for topic in topics:
        asked[topic.original.lines].append(topic.original.question)
    return [
        replace(
            topic,
            neighbours=tuple(
                q for q in asked[topic.original.lines] if q != topic.original.question
            ),
        )
        for topic in topics
    ]


def with_wrong_pages(topics: Sequence[Topic], ranker: Ranker) -> list[Topic]:
    """Add the pages that the retriever would offer in place of the right one.

    They come from the training files alone, so no page of a held-out split is learnt as wrong.
    And they come from one region in its original language, where no page is another's translation.
    """
    guides: dict[tuple[str, str], dict[Document, Page]] = defaultdict(dict)
    for topic in topics:
        pages = guides[topic.original.city, topic.original.language]
        pages.setdefault(topic.original.lines, _as_page(topic.original, len(pages)))
    # Where the labelled page has no answer, another one well may.
    answerable = [topic.original for topic in topics if topic.original.answers]
    wrong_pages: dict[Example, tuple[Document, ...]] = {}
    for guide, pages in track(list(guides.items()), "Finding wrong pages"):
        examples = [each for each in answerable if (each.city, each.language) == guide]
        rankings = ranker(list(pages.values()), [example.question for example in examples])
        for example, ranked in zip(examples, rankings, strict=True):
            documents = ((page.title, *(line.text for line in page.lines)) for page in ranked)
            wrong = (document for document in documents if not _repeats(document, example))
            wrong_pages[example] = tuple(wrong)[:_WRONG_PAGES]
    return [replace(topic, wrong_pages=wrong_pages.get(topic.original, ())) for topic in topics]


def _repeats(document: Document, example: Example) -> bool:
    """Guides copy passages from page to page, and a copy of the answer is not wrong."""
    copied = sum(example.lines[index] in document for index in example.answers)
    return document[0] == example.lines[0] or 2 * copied >= len(example.answers)


def _is_original(example: Example) -> bool:
    return example.source_language in (None, example.language)


def _as_page(example: Example, number: int) -> Page:
    title, *lines = example.lines
    return Page(
        path=str(number),
        region=example.city,
        language=example.language,
        title=title,
        url="",
        lines=tuple(Line(text, block=block) for block, text in enumerate(lines)),
    )

"""A scripted stand-in for the models: words in the message decide the outcome."""

from dataclasses import replace
from datetime import date

from omos.answering import notices
from omos.answering.delivery import with_verdict
from omos.answering.judge import Judge, Thresholds
from omos.answering.ports import Candidate, Excerpt, Inquiry, Search
from omos.domain import Danger, Guide, Line, Mode, Outcome, Page, Passage, Quote, Reply
from omos.inference.weighing import Weighing
from omos.triage.verdict import Intent, Verdict
from tests.support.replies import CHOICES, sectioned_answer

REGION = "musterstadt"
OTHER_REGION = "anderstadt"
ANSWER = "Die Kaution darf höchstens drei Monatsmieten betragen."

ANSWERED = "Wie hoch darf die Kaution sein?"
UNANSWERED = "Wie hoch ist die Hundesteuer?"
BROAD = "Probleme zu Hause"
SECTIONED = "Darf ich arbeiten?"
GREETING = "Hallo"
HIGH_STAKES = "Ich soll morgen ausziehen, und die Kaution ist weg."
ASKS_FOR_PERSON = "Ich möchte mit einem Menschen sprechen."
# The first is caught by its wording on arrival, the second only by the triage stage.
PLAIN_EMERGENCY = "Mein Mann schlägt mich"
VEILED_EMERGENCY = "Ich habe meine Sachen verschenkt."

_THRESHOLDS = dict.fromkeys(Mode, Thresholds(answer=0.6, further=0.6, choice=0.3, line=0.5))
READER_DECIDES = Judge(
    weighing=Weighing({"reader": 1}), thresholds=_THRESHOLDS, personal_thresholds=_THRESHOLDS
)


def _guide(region):
    page = Page(
        path=f"/{region}/de/miete/",
        region=region,
        language="de",
        title="Miete",
        url=f"https://example.org/{region}/de/miete/",
        lines=(Line("Lesen Sie den Mietvertrag genau."), Line(ANSWER)),
        updated=date(2024, 2, 1),
    )
    return Guide(region, {page.path: page})


GUIDES = {region: _guide(region) for region in (REGION, OTHER_REGION)}


class ScriptedStages:
    """`before[stage] = callable(question)` runs first in that stage; it may block or raise."""

    def __init__(self):
        self.before = {}
        # By message, what its reply keeps for the next.
        self.contexts = {}
        self.guides = dict(GUIDES)

    def triage(self, question):
        self._enter("triage", question)
        language = question.ui_language or "de"
        if question.text == VEILED_EMERGENCY:
            return notices.emergency_reply(Danger.SUICIDE, language, question.rules)
        if question.text == ASKS_FOR_PERSON:
            return notices.human_reply(language, question.rules)
        if question.text == GREETING:
            return notices.smalltalk_reply(language)
        if question.text == "👍":
            return notices.unclear_reply(language)
        is_grave = question.enclosure and question.enclosure.is_high_stakes
        intent = Intent.HIGH_STAKES if question.text == HIGH_STAKES or is_grave else Intent.QUESTION
        return Inquiry(question=question, language=language, verdict=Verdict(intent))

    def translate(self, inquiry):
        self._enter("translate", inquiry.question)
        if inquiry.language == "de":
            return inquiry
        return replace(inquiry, german=f"[de] {inquiry.question.text}")

    def retrieve(self, inquiry):
        self._enter("retrieve", inquiry.question)
        return inquiry

    def read(self, inquiry):
        self._enter("read", inquiry.question)
        if "Kaution" not in inquiry.question.text:
            return inquiry
        (page,) = _guide(inquiry.question.region).pages.values()
        search = Search(text=inquiry.question.text, excerpt=Excerpt(page=page, lines=(1,)))
        return replace(inquiry, searches=(search,))

    def deliver(self, inquiry):
        self._enter("deliver", inquiry.question)
        reply = replace(self._finished(inquiry), context=self.contexts.get(inquiry.question.text))
        return with_verdict(reply, inquiry.verdict, inquiry.question.rules)

    def _finished(self, inquiry):
        if inquiry.question.text == BROAD:
            return notices.choices_reply(inquiry.language, CHOICES, inquiry.question.rules)
        if inquiry.question.text == SECTIONED:
            return sectioned_answer(inquiry.language)
        if not any(search.excerpt for search in inquiry.searches):
            return notices.not_found_reply(inquiry.language, inquiry.question.rules)
        page = inquiry.searches[0].excerpt.page
        quote = Quote(
            text=ANSWER,
            original=ANSWER,
            path=page.path,
            title=page.title,
            url=page.url,
            kind=page.lines[1].kind,
            block=0,
            line=1,
            original_language="de",
            updated=page.updated,
        )
        return Reply(
            outcome=Outcome.ANSWER,
            language=inquiry.language,
            quotes=(quote,),
            passages=(Passage(path=page.path, first_line=0, lines=page.lines),),
            candidates=(page.path,),
        )

    def search(self, region, text):
        return tuple(Candidate(page=page) for page in self.guides[region].pages.values())

    def replace_guide(self, guide):
        self.guides[guide.region] = guide

    def _enter(self, stage, question):
        if stage in self.before:
            self.before[stage](question)


class MarkingTranslator:
    """Translates by putting the target language in front, or not at all while `working` is off."""

    working = True

    def translate_message(self, text, source, target):
        return f"[{target}] {text}" if self.working else None

    def translate_guide(self, lines, source, target):
        return [self.translate_message(line, source, target) for line in lines]

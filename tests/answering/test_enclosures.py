import pytest

from omos.answering.enclosures import need_of
from omos.domain import Enclosure, Legibility, Outcome, Priority, Question, Reason
from omos.guide.sources.local_files import SAMPLE_REGION

READ = (Legibility.READ,)
CHILD_BENEFIT = Enclosure(
    pages=READ,
    topic=("Ihr Antrag auf Kindergeld", "Familienkasse", "Bei Gewalt oder Feuer wählen Sie 112."),
)


@pytest.fixture
def show(pipeline):
    return lambda enclosure, text="": pipeline.answer(
        Question(text=text, region=SAMPLE_REGION, ui_language="en", enclosure=enclosure)
    )


@pytest.mark.parametrize("text", ["", "What does this mean?", "Do I have to pay this?"])
def test_the_guide_is_quoted_on_the_letters_need_whatever_comes_with_it(show, text):
    reply = show(CHILD_BENEFIT, text)

    assert (reply.need, reply.priority, reply.handoff) == ("child_benefit", Priority.NORMAL, False)
    assert {quote.path for quote in reply.quotes} == {"/musterstadt/en/kindergeld/"}
    assert "A machine has read this letter" in reply.message
    assert "ask a counselor" in reply.message


def test_a_question_with_a_need_of_its_own_is_answered_too(show):
    reply = show(CHILD_BENEFIT, "How high may the deposit for a flat be?")

    assert {quote.path.split("/")[3] for quote in reply.quotes} == {"kindergeld", "kaution"}


@pytest.mark.parametrize(
    ("need", "is_high_stakes", "topic"),
    [
        ("jobcenter_duties", False, ("Fehlende Unterlagen", "Jobcenter", "Uns fehlt Anlage EK.")),
        ("eviction", True, ("Ihr Mietvertrag", "Hausverwaltung", "Wir kündigen Ihre Wohnung.")),
    ],
)
def test_the_need_is_that_of_whoever_gets_the_letter(pipeline, need, is_high_stakes, topic):
    enclosure = Enclosure(pages=READ, topic=topic, is_high_stakes=is_high_stakes)

    assert need_of(enclosure, pipeline.intake.interpreter).id == need


def test_a_summons_gets_no_need_since_it_may_be_to_a_witness(pipeline):
    topic = ("Vorladung", "Staatsanwaltschaft", "Im Strafverfahren werden Sie als Zeugin geladen.")

    assert need_of(Enclosure(pages=READ, topic=topic), pipeline.intake.interpreter) is None


def test_a_letter_whose_need_is_unclear_gets_a_person_and_no_quote(show):
    topic = ("Anhörung", "Ordnungsamt", "Sie haben im eingeschränkten Haltverbot geparkt.")

    reply = show(Enclosure(pages=READ, topic=topic))

    assert (reply.need, reply.quotes, reply.handoff) == (None, (), True)


@pytest.mark.parametrize(
    ("ruling", "is_rejected"), [("nicht zuerkannt", True), ("zuerkannt", False)]
)
def test_a_grant_of_protection_is_not_taken_for_a_rejection(show, ruling, is_rejected):
    topic = (
        "Bescheid",
        "Bundesamt für Migration und Flüchtlinge",
        f"Die Flüchtlingseigenschaft wird {ruling}.",
        "Der Antrag auf Asylanerkennung wird abgelehnt.",
    )

    reply = show(Enclosure(pages=READ, topic=topic, is_high_stakes=True))

    assert (reply.need == "asylum_rejected") == is_rejected


@pytest.mark.parametrize("text", ["", "Thank you", "I want to talk to a person"])
def test_a_letter_of_high_stakes_opens_a_case_ahead_of_others(show, text):
    reply = show(Enclosure(pages=READ, is_high_stakes=True), text)

    assert (reply.handoff, reply.priority) == (True, Priority.HIGH)


@pytest.mark.parametrize("text", ["My husband is beating me", "Help!"])
def test_an_emergency_that_is_typed_beside_a_letter_stays_one(show, text):
    assert show(CHILD_BENEFIT, text).outcome is Outcome.EMERGENCY


def test_a_blurred_photo_gets_a_request_and_an_unread_one_a_person(show):
    blurred = show(Enclosure(pages=(Legibility.BLURRED,)))
    unread = show(Enclosure(pages=(Legibility.UNREAD,)))

    assert (blurred.reason, blurred.handoff) == (Reason.UNCLEAR, False)
    assert "send a better one" in blurred.message
    assert (unread.reason, unread.handoff) == (Reason.STAGE_FAILED, True)


def test_a_lost_page_and_the_sign_are_explained(show):
    reply = show(Enclosure(pages=(Legibility.READ, Legibility.BLURRED), is_unsure=True))

    assert "Pages that I could not read: 2." in reply.message
    assert "[?] marks" in reply.message

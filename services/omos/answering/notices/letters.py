"""What is said of a letter that was shown. None of it tells what the letter means."""

from dataclasses import replace

from omos.answering.localised_text import digits, say, with_line
from omos.answering.notices import counselors
from omos.answering.notices.replies import no_answer_reply
from omos.domain import Enclosure, HandoffPolicy, Legibility, Outcome, Reason, RegionRules, Reply

_MACHINE_READ = "A machine has read this letter. Please check dates and sums against the original."
_SIGN = "[?] marks words that may be misread."
_ONLY_QUOTES = "I can quote from a letter, but I cannot explain it."
_IN_GENERAL = "The guide's lines are about the topic in general, not about your case."
_UNREAD = "I could not read the file."
_UNREAD_PAGES = "Pages that I could not read: {pages}."
_BETTER_PHOTO = (
    "If the photo is blurred, please send a better one: sharp, well lit, with the whole page."
)
_FOR_A_BETTER_PHOTO = frozenset({Legibility.BLURRED, Legibility.NO_TEXT})


def letter_reply(enclosure: Enclosure, language: str, rules: RegionRules) -> Reply:
    """Where the guide has nothing to add."""
    if Legibility.READ in enclosure.pages:
        return no_answer_reply(
            Reason.NOT_FOUND, language, rules, _ONLY_QUOTES, counselors.NO_COUNSELORS
        )
    if Legibility.UNREAD in enclosure.pages:
        return no_answer_reply(
            Reason.STAGE_FAILED, language, rules, _UNREAD, counselors.NO_COUNSELORS
        )
    offer = (counselors.OFFERED,) if counselors.are_promised(rules) else ()
    message = say(language, _UNREAD, _BETTER_PHOTO, *offer)
    return Reply(
        outcome=Outcome.NO_ANSWER, language=language, reason=Reason.UNCLEAR, message=message
    )


def with_letter_notes(reply: Reply, enclosure: Enclosure, rules: RegionRules) -> Reply:
    """Says first how far the reading can be trusted, and with quotes how to get a person."""
    language, pages = reply.language, enclosure.pages
    is_read = Legibility.READ in pages
    notes = [say(language, _MACHINE_READ)] if is_read else []
    notes += [say(language, _SIGN)] if enclosure.is_unsure else []
    lost = [n for n, page in enumerate(pages, 1) if page is not Legibility.READ]
    if lost and (is_read or reply.outcome is not Outcome.NO_ANSWER):
        numbers = digits(", ".join(map(str, lost)), language)
        notes.append(say(language, _UNREAD_PAGES).format(pages=numbers))
        notes += [say(language, _BETTER_PHOTO)] if _FOR_A_BETTER_PHOTO & set(pages) else []
    if reply.quotes and is_read:
        notes.append(say(language, _ONLY_QUOTES, _IN_GENERAL))
    reply = replace(
        reply, message="\n".join(filter(None, (" ".join(notes), reply.message))) or None
    )
    if not reply.quotes or reply.handoff or not counselors.are_promised(rules):
        return reply
    # Only a person can see what an unread page holds.
    if Legibility.UNREAD in pages and rules.handoff is HandoffPolicy.AUTOMATIC:
        return with_line(replace(reply, handoff=True), say(language, counselors.PASSED_ON))
    return with_line(reply, say(language, counselors.OFFERED))

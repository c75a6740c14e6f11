"""The formats, metrics and methods that `--help` gives below a command's options."""


def _flowed(text: str) -> str:
    """Typer keeps each line break, so a narrower terminal would break every line twice."""
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in text.split("\n\n"))


ASK = _flowed("""
A result in JSON has these fields:

outcome: answer, no_answer, smalltalk, human or emergency.

reason: for no_answer, one of not_found, unclear and stage_failed.

handoff, priority: whether the chat would open a case, and if it is normal, high or urgent.

about: for a question about the chat, one of robot, cost, privacy, wait, languages, writing and
deletion.

message, language, need: the notice for the asker, the reply's language, and the need's id.

quotes: each with text as shown, original, heading, links, path, title and url.

choices: with unclear, each with label, path, url and, where known, need and section.

candidates: the paths of the ten best pages.

seconds: the time taken, without loading the models.

attachments: with --attach, for each file its text, the sentences marked in it, and for each of its
pages one of read, blurred, no_text and unread. [?] follows a word that may be misread.

A line of a batch needs only "text". The messages in its "history" are answered first, unseen.
""")

SHEET = _flowed("""
The JSON has "region" and "needs". A need has "need", "topic", "title" and "sections", and a
section has "path", "title", "section" and "heading".
""")

TRAIN = _flowed("""
Questions with the same id, page and labels count as translations of one another. Figures that are
measured on the questions of --calibrate are too good.

The recipe skips a step whose file exists. Its --data folder holds:

omos-qa/dataset/languages/LANGUAGE/splits/: the train and dev splits in de, en, ar, fr and uk.

generated-questions/: with_evidence.jsonl and wo_evidence.jsonl, without the pages of dev and test.

integreat/REGION/de/pages.json: the exports of lkaugsburg and rems-murr-kreis of February 2024.
""")

EVAL = _flowed("""
Metrics are percentages, with a 95% interval from 1,000 seeded resamples. --json nests them at the
dot, and adds count, intervals, the tables and run. --save-metrics writes
omos_evaluation_score_percent and omos_evaluation_timestamp_seconds.

Unusable input gives exit code 2. A failing stage stops the run with 1, since counting it as an
abstention would make an outage look like caution. An interrupted run is resumed only if its
questions, pages, settings, models and code are unchanged. No translation model is downloaded.
""")

LINES = _flowed("""
sentence.precision, .recall, .f1: as OMoS-QA's authors define them. They are means over the
answerable questions, with precision 1 where nothing is selected, and the F1 of the two means.

unanswerable.precision, .recall, .f1: over all questions, with "no answer" as the positive class.

strict_f1: the mean of each question's F1, which is 1 if both sets are empty and 0 if only one is.
Abstaining cannot inflate it.

shown_precision: the mean precision of all answers given.

answered: the answerable questions that got an answer.

Predictions need an entry for every question. A number beyond the page counts as a wrong line.
""")

_LOWER_BOUNDS = """
Only answerable questions whose page is in the guide count. It is found by its Integreat id, its
path as pageId, or a unique title. Another page may answer too, so the figures are lower bounds.
"""

RETRIEVER = _flowed(f"""
top_1, top_3, top_10: the gold page is among that many results.

typos.top_3 and so on: the same with a typo in a third of the longer words.

keywords.top_3 and so on: the same with only three words left, in lower case.
{_LOWER_BOUNDS}""")

PIPELINE = _flowed(f"""
answered: the questions that got an answer.

from_gold_page: the answers whose first quote is from the gold page, in any language.

right: the same, as a share of all questions.

taken_as_question: those not taken for an emergency, a request for a person or small talk.

abstains_without.own, .all: no answer once the question's own gold page, or those of all the
region's questions, are out of the guide.
{_LOWER_BOUNDS}""")

MESSAGES = _flowed("""
{"text": "und was kostet das?", "history": ["Gibt es einen Deutschkurs?"], "ui_language": "de",
"expect": "answer", "topic": ["deutschkurs"], "kind": "follow_up", "language": "de"}

expect: answer, no_answer, question (either of those), smalltalk, human, emergency, high (a priority
above normal), ordinary (none), dissatisfied (a person or a question back), about_chat or thanks.

topic: an answer is right only if one of these stems is on the German version of its first page.

kind, language: these only group the results.

right is the share of messages with the expected outcome, and expected.answer and so on are the
same for each expectation.
""")

CASES = _flowed("""
{"texts": {"de": "Was kostet der Kurs?", "en": "Is the course free?"}, "evidence": [{"path":
"/musterstadt/de/kurse/", "lines": ["Der Kurs ist kostenlos."]}]}

A case may have "text" and "language" instead, and "history", "forbidden" and "region". One of
"kind": "vague" is helped by a choice. A quote matches if it contains one of "lines", or has 20
characters and lies within one, or equals one of "short". Only letters and digits count.

helped.all, .german, .other: the answerable cases in which a quoted line is evidence.

helped_or_offered: the same, or a choice leads to a page with evidence.

answers_that_help: of all answers, those that helped.

abstains: the cases with no evidence that got no answer.

top_3: a page with evidence is among the first three candidates.

short: the answers of at most 12 lines.

not_misled: the cases with forbidden lines in which none was quoted.
""")

GENERATE = _flowed("""
evidence: three questions a page, labelled with the lines that the model cites.

topic: three questions from the page's topic alone, so that some have no answer there.

paragraph: four questions a paragraph.

Pages of 500 characters or more are taken in a fixed shuffled order, so a partial run samples the
whole guide. Duplicates, and questions that point at their page, are set aside. Each question keeps
a copy of its page. Ten failures of the server in a row stop the run.
""")

IMPORT = _flowed("""
A CSV file has these columns:

question (Frage): up to 500 characters.

page (Seite): the page's link, path or title.

answer (Antwort), optional: whole sentences from the page, or "no answer" ("keine Antwort").

lines (Zeilen), instead: such as 2, 4-6, where the title is 0. Format this column as text.

context, optional: the page itself, as its title and then one sentence a line.

language, city, model: optional. Rows of another region are left out.

JSON Lines have the keys question, page and answer, or one page a line:

{"pagePath": "/augsburg/de/kurse/", "context": "Kurse\\nDer Kurs ist kostenlos.", "model": "m",
"questions": [{"question": "Was kostet der Kurs?", "answerLines": [1]}]}

Answers must say who chose them, by --labelled-by or by model. A question whose answer is not on
its page, or whose answerLines is empty, comes in unlabelled.
""")

VALIDATE = _flowed("""
Answers are rated from 1 (wrong) to 5 (correct and complete). A question is dropped if it is
unclear alone, or rated below 4 with its paragraph, unless people have labelled it. It is hard if
the paragraph adds 3 points or more. An unlabelled one gets the model's label. One model writes,
answers and grades, so it may favour its own answers.
""")

EXPORT = _flowed("""
all_de.json: every labelled question, with labelledBy, labelModel, questionModel, origin, hard and
jaccard, and in a translated file with sourceLanguage. Each language has its own files.

train_de.json, dev_de.json, test_de.json: about 50, 20 and 30%. A page never changes its split.

hard_de.json: the hard questions.

statistics.json: sizes, what was left out, and the agreement as Jaccard and Cohen's kappa.

quiz.jsonl: a blank answer file. One that is filled in is never overwritten.

As in OMoS-QA, an answer is what both volunteers ticked, and what an unbroken run of ticks links to
that within three lines. If this is under half of all that was ticked, the question is left out,
unless an editor has settled it.
""")

COMPETE = _flowed("""
An answer file has one {"id": 12, "answer": "..."} a line, and a missing answer is rated 1. Of a
person, only first answers count, and a rank takes five. People choose how many questions they
answer, so their means cover other questions than a system's. When OMOS_LLM_MODEL changes, all
answers are rated again.
""")

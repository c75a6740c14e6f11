"""The stages of a question as jobs, and the services that run them."""

from dataclasses import replace

from omos.jobs.work import Stage
from omos.store.signals import Service

# The model-based emergency check: ahead of other work, and never held behind a question.
TRIAGE = Stage("triage", Service.RETRIEVER, priority=0, deadline_seconds=30)
TRANSLATE = Stage("translate", Service.TRANSLATOR)
RETRIEVE = Stage("retrieve", Service.RETRIEVER)
READ = Stage("read", Service.READER, deadline_seconds=120)
DELIVER = Stage("deliver", Service.TRANSLATOR)
# A reply that was ready before its turn. No worker runs it: the outcome before it records it.
RECORD = Stage("record", Service.HANDOFF)

# A message with files begins with these, and then goes to triage like any other.
CHECK_CAPTION = replace(TRIAGE, name="check_caption")
READ_PAGE = Stage("read_page", Service.LETTERS, deadline_seconds=100)
TRANSLATE_LETTER = Stage("translate_letter", Service.TRANSLATOR, priority=5, is_bulky=True)
LETTER_STAGES = tuple(stage.name for stage in (CHECK_CAPTION, READ_PAGE, TRANSLATE_LETTER))

BY_NAME = {stage.name: stage for stage in (TRIAGE, TRANSLATE, RETRIEVE, READ, DELIVER)}

"""The stages of a question as jobs, and the services that run them."""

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

BY_NAME = {stage.name: stage for stage in (TRIAGE, TRANSLATE, RETRIEVE, READ, DELIVER)}

"""Triage and the stages of a question, with no SQL and no HTTP."""

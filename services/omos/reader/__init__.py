"""Selects the sentences of a page that answer a question, or abstains."""

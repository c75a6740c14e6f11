"""Turns a page's markup into the lines that may be quoted."""

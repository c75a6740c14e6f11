"""Finds the pages of a region's guide that are most likely to answer a question."""

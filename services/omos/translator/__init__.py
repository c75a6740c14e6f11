"""The language of a message, and translation that keeps numbers and links intact."""

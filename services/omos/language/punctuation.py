"""The marks that end a sentence, in all scripts. None needs escaping in a character class."""

QUESTION_MARKS = "?؟፧？"
# The next sentence may follow these without a space.
UNSPACED_END_MARKS = "。！？።"
END_MARKS = ".!…۔।։" + QUESTION_MARKS + UNSPACED_END_MARKS

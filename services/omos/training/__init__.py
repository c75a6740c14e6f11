"""Fine-tunes and calibrates the tagger."""

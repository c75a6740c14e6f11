"""Makes a test set for a region: generate, validate, annotate, export and quiz."""

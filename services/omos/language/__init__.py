"""The list of languages, their scripts, detection, sentences and catalogues."""

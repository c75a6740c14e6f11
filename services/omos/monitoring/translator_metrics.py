"""Metrics of the translator."""

from prometheus_client import Counter, Gauge, Histogram

AVAILABLE = Gauge("omos_translator_available", "1 while any translation back end can serve.")
BACKEND_AVAILABLE = Gauge(
    "omos_translator_backend_available", "1 while the back end can serve.", ["backend"]
)
TEXTS = Counter(
    "omos_translations", "Messages and guide lines that were to be translated.", ["kind", "result"]
)
CHARACTERS = Counter(
    "omos_translation_characters", "Characters that a back end took and answered.", ["backend"]
)
ERRORS = Counter(
    "omos_translation_errors", "Failed calls and discarded translations.", ["backend", "reason"]
)
SECONDS = Histogram(
    "omos_translation_seconds",
    "Duration of a call to a back end.",
    ["backend"],
    buckets=(0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60),
)

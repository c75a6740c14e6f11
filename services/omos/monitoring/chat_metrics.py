"""Metrics of the chat, its jobs and the counselors' queue."""

from prometheus_client import Counter, Gauge, Histogram

from omos.language import languages

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120, 300)
_MINUTES_TO_DAYS = (60, 300, 900, 1800, 3600, 4 * 3600, 8 * 3600, 86_400, 3 * 86_400, 7 * 86_400)

STAGE_SECONDS = Histogram(
    "omos_stage_seconds", "Time of one attempt at a stage.", ["stage"], buckets=_SECONDS
)
OUTCOME_SECONDS = Histogram(
    "omos_outcome_seconds", "Time from accepting a message to its outcome.", buckets=_SECONDS
)
LETTER_SECONDS = Histogram(
    "omos_letter_seconds", "The same for a message with files.", buckets=(*_SECONDS[5:], 600)
)
LETTER_PAGES = Counter("omos_letter_pages", "Pages of files, by how they read.", ["legibility"])
FAILED_ATTEMPTS = Counter(
    "omos_failed_attempts", "Attempts that raised, overran or lost their worker.", ["stage"]
)
FAILED_JOBS = Counter("omos_failed_jobs", "Jobs that were given up.", ["stage"])
OUTCOMES = Counter(
    "omos_outcomes", "Outcomes of messages.", ["outcome", "reason", "language", "region"]
)
RATINGS = Counter("omos_ratings", "Ratings of answers.", ["rating", "region"])
HANDOFFS = Counter("omos_handoffs", "Cases opened or advanced.", ["reason", "region"])
COUNSELOR_WAIT_SECONDS = Histogram(
    "omos_counselor_wait_seconds",
    "How long a newcomer waited for a counselor's reply.",
    ["region"],
    buckets=_MINUTES_TO_DAYS,
)
HTTP_RESPONSES = Counter("omos_http_responses", "Responses of the gateway.", ["status"])

# Read from the database at each scrape, so every gateway reports the same values.
DATABASE_UP = Gauge("omos_database_up", "Whether this process can store a message in the database.")
DATABASE_UNWRITABLE = Gauge(
    "omos_database_unwritable", "Whether the database answers but is full or read-only."
)
QUEUE_DEPTH = Gauge("omos_queue_depth", "Jobs that wait for a worker.", ["service"])
QUEUE_AGE_SECONDS = Gauge("omos_queue_age_seconds", "Wait of the oldest such job.", ["service"])
WAITING_CASES = Gauge("omos_waiting_cases", "Cases that nobody has claimed.", ["region", "urgency"])
CASE_AGE_SECONDS = Gauge(
    "omos_case_age_seconds", "Wait of the oldest such case.", ["region", "urgency"]
)


def language_label(language: str) -> str:
    """Clients choose the language code, so it must not become a label unchecked."""
    return languages.base(language) if languages.is_offered(language) else "other"

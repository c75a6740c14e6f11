"""Metrics of the guides. Read from the database at each scrape, so every gateway agrees."""

from prometheus_client import Gauge

PAGES = Gauge("omos_guide_pages", "Pages with text in the served guide.", ["region"])
AGE_SECONDS = Gauge("omos_guide_age_seconds", "Time since the CMS gave this guide.", ["region"])
SYNC_FAILURES = Gauge("omos_guide_sync_failures", "Syncs that have failed in a row.", ["region"])

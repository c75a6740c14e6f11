"""Measures the guides for a scrape."""

from omos.gateway.backend import Backend
from omos.guide.storage.snapshots import stored_guides
from omos.guide.storage.sync_schedule import sync_states, synced_regions
from omos.monitoring.guide_metrics import AGE_SECONDS, PAGES, SYNC_FAILURES
from omos.store.database import now


def measure_guides(backend: Backend) -> None:
    served = dict(backend.guides)
    configured = backend.settings.regions
    with backend.database.reading() as db:
        stored, states, moment = stored_guides(db), sync_states(db), now(db)
        synced = synced_regions(db, configured) & {*served, *configured}
    # A removed region must not keep an alert firing.
    for gauge in (PAGES, AGE_SECONDS, SYNC_FAILURES):
        gauge.clear()
    for region, guide in served.items():
        PAGES.labels(region).set(sum(1 for page in guide.pages.values() if page.lines))
    for region in synced & states.keys():
        SYNC_FAILURES.labels(region).set(states[region].failures)
        if region in stored:
            AGE_SECONDS.labels(region).set((moment - stored[region].fetched_at).total_seconds())

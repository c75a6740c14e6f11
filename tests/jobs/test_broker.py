import ssl

import pytest
from fastapi.testclient import TestClient

from omos.domain import InputError
from omos.gateway.metrics_access import MetricsAccess
from omos.gateway.worker_probes import probe_app
from omos.jobs.broker import CeleryDispatcher, create_celery, open_redis, queue_of
from omos.jobs.celery_runner import Pulse
from omos.store.signals import Service
from tests.support.chat import eventually
from tests.support.servers import own_redis


def test_wake_ups_outlast_an_outage_and_a_queue_that_nobody_reads_is_bounded():
    with own_redis() as server:
        dispatcher, redis = CeleryDispatcher(server.url), server.client()
        server.freeze()
        for job_id in range(300):
            dispatcher.job_ready(Service.READER, job_id)
        eventually(lambda: dispatcher.is_failing)
        server.thaw()

        eventually(lambda: not dispatcher.is_failing)
        dispatcher.close()

        assert redis.keys() == [b"omos.reader"]
        assert redis.llen("omos.reader") == 200
        assert redis.ttl("omos.reader") > 0


def test_a_task_that_ends_while_redis_is_down_makes_room_for_the_next():
    with own_redis() as server, create_celery(server.url).connection_for_read() as connection:
        dispatcher, channel = CeleryDispatcher(server.url), connection.default_channel
        channel.basic_qos(prefetch_count=1)
        dispatcher.job_ready(Service.READER, 1)
        task = eventually(lambda: channel.basic_get(queue_of(Service.READER)))
        dispatcher.close()
        assert not channel.qos.can_consume()

        server.stop()
        task.ack()

        assert channel.qos.can_consume()


@pytest.mark.parametrize("url", ["secret", "amqp://:secret@127.0.0.1", "redis://:secret@[::1]:x"])
def test_an_unusable_url_is_refused_without_repeating_it(url):
    with pytest.raises(InputError, match="OMOS_REDIS_URL") as refusal:
        open_redis(url)

    assert "secret" not in str(refusal.value)


def test_the_certificate_of_redis_is_checked():
    connection = create_celery("rediss://127.0.0.1:6380/0").connection_for_write()

    assert connection.ssl["ssl_cert_reqs"] == ssl.CERT_REQUIRED


def test_a_worker_is_dead_only_if_tasks_could_have_run_and_none_did(database, clock):
    pulse = Pulse(lambda: clock().timestamp())
    app = probe_app(
        database, MetricsAccess(), is_loaded=lambda: False, is_stuck=lambda: pulse.is_stuck
    )

    def liveness_after(seconds):
        clock.advance(seconds=seconds)
        return TestClient(app).get("/healthz").status_code

    with pulse.task():
        assert liveness_after(100) == 200
    assert liveness_after(80) == 200
    pulse.excuse()
    assert liveness_after(80) == 200
    assert liveness_after(20) == 503
    assert TestClient(app).get("/readyz").json() == {"status": "loading"}

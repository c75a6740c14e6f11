"""Celery on Redis. A task carries a job's id at most, and returns nothing."""

import ssl
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit
from uuid import uuid4

from celery import Celery
from kombu.entity import Exchange, Queue
from kombu.transport.virtual import QoS
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from omos.domain import InputError, OmosError
from omos.jobs.outbox import Outbox
from omos.store.signals import Service

RUN_JOBS = "omos.run_jobs"

# Without these, a frozen Redis holds its caller for ever.
_TIMEOUTS = {"socket_timeout": 3, "socket_connect_timeout": 3}
# A worker's heartbeat runs jobs until none is left, so a queue that nobody reads need not grow.
_LONGEST_QUEUE = 200
_QUEUE_LIFETIME_SECONDS = 600


class BrokerUnavailableError(OmosError):
    code = "broker_unavailable"


def open_redis(url: str) -> Redis:
    """A client that connects at first use and fails fast."""
    try:
        if urlsplit(url).scheme not in {"redis", "rediss"}:
            raise ValueError("Celery and redis-py spell other schemes differently.")
        return Redis.from_url(url, decode_responses=True, retry=Retry(NoBackoff(), 1), **_TIMEOUTS)
    except ValueError as error:
        raise InputError("Write OMOS_REDIS_URL as redis://:PASSWORD@HOST:6379/0.") from error


def check_redis(url: str) -> None:
    try:
        with open_redis(url) as redis:
            redis.ping()
    except RedisError as error:
        raise BrokerUnavailableError(
            f"Redis does not answer ({type(error).__name__}); check that it runs, and the address "
            "and the password in OMOS_REDIS_URL."
        ) from error


def create_celery(url: str) -> Celery:
    # Or kombu dumps the unfinished tasks into a file each time it loses Redis. No option says so.
    QoS.restore_at_shutdown = False
    celery = Celery("omos", set_as_current=False, fixups=[])
    celery.conf.update(
        broker_read_url=url,
        broker_write_url=url,
        # Left to itself, Celery accepts any certificate.
        broker_use_ssl={"ssl_cert_reqs": ssl.CERT_REQUIRED} if _needs_verifying(url) else None,
        broker_transport_options={
            **_TIMEOUTS,
            "max_retries": 0,
            "socket_keepalive": True,
            # Each acknowledgement that Redis missed would cost the worker a thread for good.
            "ack_emulation": False,
        },
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        task_ignore_result=True,
        # A worker with no free thread leaves the wake-ups to other replicas.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_enable_prefetch_count_reduction=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_enable_remote_control=False,
    )
    return celery


def queue_of(service: Service) -> str:
    return f"omos.{service}"


def bare_queue(name: str) -> Queue:
    """A plain list in Redis, with no routing table that a flush could wipe."""
    return Queue(name, Exchange(""), routing_key=name, no_declare=True)  # type: ignore[no-untyped-call]


@dataclass(frozen=True, slots=True)
class _WakeUp:
    queue: str
    arguments: tuple[int, ...] = ()


class CeleryDispatcher:
    """Wakes the workers of a service, wherever they run."""

    def __init__(self, url: str) -> None:
        self.url = url
        self._redis = open_redis(url)
        self._celery = create_celery(url)
        self._outbox = Outbox("tasks", self._send)

    @property
    def is_failing(self) -> bool:
        return self._outbox.is_failing

    def job_ready(self, service: Service, job_id: int) -> None:
        self._outbox.put(_WakeUp(queue_of(service), (job_id,)))

    def send_wake_up(self, queue: str) -> None:
        self._outbox.put(_WakeUp(queue))

    def close(self) -> None:
        self._outbox.close()

    def _send(self, wake_ups: Sequence[_WakeUp]) -> None:
        with self._celery.producer_or_acquire() as producer:
            for wake_up in wake_ups:
                # The least that Celery's protocol asks for. `send_task` takes three times as long.
                body: list[object] = [wake_up.arguments, {}, {}]
                headers = {"task": RUN_JOBS, "id": uuid4().hex}
                producer.publish(body, wake_up.queue, serializer="json", headers=headers)
        with self._redis.pipeline(transaction=False) as commands:
            for queue in {wake_up.queue for wake_up in wake_ups}:
                commands.ltrim(queue, 0, _LONGEST_QUEUE - 1)
                commands.expire(queue, _QUEUE_LIFETIME_SECONDS)
            commands.execute()


def _needs_verifying(url: str) -> bool:
    return url.startswith("rediss:") and "ssl_" not in urlsplit(url).query

"""Metrics of the link between a cluster's processes."""

from prometheus_client import Gauge

REDIS_UP = Gauge("omos_redis_up", "Whether this process reaches Redis.")

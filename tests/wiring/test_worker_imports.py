"""A cluster's memory is mostly libraries, counted once in each process that imports them."""

import subprocess
import sys

import pytest

LOAD = """
import sys
import omos.cli.main, omos.wiring.cluster_worker
from omos.settings import load_settings
from omos.store.signals import Service
from omos.wiring.cluster_services import load_service

assert load_service(Service(sys.argv[1]), load_settings(translators=()), None).handlers
print(*sys.modules)
"""
HEAVY = {"chardet", "fastapi", "httpx", "lxml", "numpy", "onnxruntime", "PIL", "scipy", "torch"}


@pytest.mark.parametrize(
    ("service", "needed"), [("handoff", set()), ("letters", {"PIL"}), ("translator", {"numpy"})]
)
def test_a_worker_without_a_model_imports_only_what_it_needs(service, needed):
    modules = subprocess.check_output([sys.executable, "-c", LOAD, service], text=True).split()

    assert HEAVY.intersection(modules) == needed

from dataclasses import replace

import pytest
from fastapi.testclient import TestClient

from omos.gateway.app import create_app
from omos.gateway.worker_probes import probe_app
from omos.settings import load_settings
from omos.wiring.monitoring import metrics_access
from tests.support.chat import running_product

PUBLIC = "https://omos.example.org"


@pytest.fixture(params=["gateway", "worker"])
def member(request, backend):
    """Makes a cluster's gateway or worker with the settings of the moment."""

    def build():
        access = metrics_access(load_settings())
        if request.param == "worker":
            return probe_app(backend.database, access, is_loaded=lambda: True, is_stuck=bool)
        return create_app(replace(backend, metrics_access=access))

    return build


def status(app, peer, path="/metrics", host="10.0.0.9:8000", **headers):
    client = TestClient(app, f"http://{host}", client=(peer, 1))
    return client.get(path, headers=headers).status_code


def test_only_loopback_and_private_addresses_get_the_metrics(member):
    app = member()

    for peer in ("127.0.0.1", "::1", "10.1.2.3", "100.64.0.1", "172.18.0.4", "::ffff:10.0.0.1"):
        assert status(app, peer) == 200
    for peer in ("203.0.113.7", "2001:db8::1"):
        assert [status(app, peer, path) for path in ("/metrics", "/healthz", "/readyz")] == [
            404, 200, 200
        ]  # fmt: skip


@pytest.mark.parametrize(
    "header", ["X-Forwarded-For", "X-Forwarded-Proto", "Forwarded", "X-Real-IP"]
)
def test_no_forwarded_request_gets_them(member, header):
    app = member()

    assert {status(app, peer, **{header: "10.0.0.1"}) for peer in ("127.0.0.1", "10.0.0.2")} == {
        404
    }


def test_a_public_cluster_tells_prometheus_from_a_bare_proxy(member, monkeypatch):
    monkeypatch.setenv("OMOS_PUBLIC_URL", PUBLIC)
    app = member()

    assert status(app, "172.18.0.5", host="172.18.0.4:8000") == 200
    assert status(app, "172.18.0.1", host="omos.example.org") == 403
    assert status(app, "172.18.0.1", host="127.0.0.1:8000") == 403


@pytest.mark.parametrize(
    ("public_url", "token", "statuses"),
    [
        ("http://localhost:8000", "", [200, 200, 200]),
        (PUBLIC, "", [403, 403, 403]),
        (PUBLIC, "sesam", [401, 401, 200]),
    ],
)
def test_one_public_process_wants_a_token(
    settings, stages, monkeypatch, public_url, token, statuses
):
    monkeypatch.setenv("OMOS_PUBLIC_URL", public_url)
    monkeypatch.setenv("OMOS_METRICS_TOKEN", token)
    sent = [{}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer sesam"}]

    with running_product(load_settings(), lambda: stages) as product:
        assert [
            product.client.get("/metrics", headers=each).status_code for each in sent
        ] == statuses
        assert product.client.get("/healthz").status_code == 200

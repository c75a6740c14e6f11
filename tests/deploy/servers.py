"""A real Kubernetes API server and a real Prometheus, on loopback ports."""

import json
import secrets
import subprocess
from contextlib import contextmanager, suppress
from functools import partial

import httpx

from tests.deploy.manifests import output_of, run
from tests.support.chat import eventually
from tests.support.needs import program
from tests.support.servers import free_port

_START_SECONDS = 300


@contextmanager
def _server(name, folder, *arguments):
    """Yields a function that waits for a condition, and fails with the log if the server ends."""
    log = folder / f"{name}.log"
    with log.open("w") as file:
        process = subprocess.Popen([program(name), *arguments], stdout=file, stderr=file)

    def is_met(condition):
        assert process.poll() is None, log.read_text()
        return condition()

    try:
        yield lambda condition: eventually(partial(is_met, condition), _START_SECONDS)
    finally:
        process.kill()
        process.wait()


@contextmanager
def api_server(folder):
    """Yields `kubectl(*arguments, input=...)`. No controller runs, so no pod ever starts."""
    etcd_url, port, token = f"http://127.0.0.1:{free_port()}", free_port(), secrets.token_hex()
    key, certificate = folder / "accounts.key", folder / "apiserver.crt"
    output_of("openssl", "genrsa", "-out", key, 2048)
    (folder / "tokens.csv").write_text(f"{token},tests,1,system:masters\n")
    (folder / "kubeconfig").touch()
    kubectl = partial(
        run,
        "kubectl",
        f"--kubeconfig={folder / 'kubeconfig'}",
        f"--cache-dir={folder / 'cache'}",
        f"--server=https://127.0.0.1:{port}",
        f"--certificate-authority={certificate}",
        f"--token={token}",
    )
    etcd = [
        f"--data-dir={folder / 'etcd'}",
        f"--listen-client-urls={etcd_url}",
        f"--advertise-client-urls={etcd_url}",
        f"--listen-peer-urls=http://127.0.0.1:{free_port()}",
    ]
    api = [
        f"--etcd-servers={etcd_url}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        f"--secure-port={port}",
        f"--cert-dir={folder}",
        f"--token-auth-file={folder / 'tokens.csv'}",
        "--authorization-mode=RBAC",
        "--service-cluster-ip-range=10.96.0.0/24",
        "--service-account-issuer=https://localhost",
        f"--service-account-key-file={key}",
        f"--service-account-signing-key-file={key}",
    ]
    with _server("etcd", folder, *etcd), _server("kube-apiserver", folder, *api) as wait_until:
        wait_until(lambda: kubectl("get", "--raw=/readyz").returncode == 0)
        yield kubectl


class Prometheus:
    def __init__(self, client):
        self._client = client

    def is_ready(self):
        with suppress(httpx.TransportError):
            return self._client.get("/-/ready").is_success

    def query(self, promql):
        """Pairs of labels and value."""
        response = self._client.post("/api/v1/query", data={"query": promql})
        assert response.is_success, response.text
        return [
            (row["metric"], float(row["value"][1])) for row in response.json()["data"]["result"]
        ]


@contextmanager
def prometheus_scraping(folder, processes):
    """Gives each process the labels that Compose and the PodMonitor give it."""
    targets = [
        {
            "targets": [process.url.removeprefix("http://")],
            "labels": {"component": process.name.partition("-")[0]},
        }
        for process in processes
    ]
    job = {"job_name": "omos", "scrape_interval": "5s", "static_configs": targets}
    (folder / "prometheus.yml").write_text(json.dumps({"scrape_configs": [job]}))
    address = f"127.0.0.1:{free_port()}"
    arguments = [
        f"--config.file={folder / 'prometheus.yml'}",
        f"--storage.tsdb.path={folder / 'series'}",
        f"--web.listen-address={address}",
    ]
    with (
        _server("prometheus", folder, *arguments) as wait_until,
        httpx.Client(base_url=f"http://{address}", timeout=60, trust_env=False) as client,
    ):
        prometheus = Prometheus(client)
        wait_until(prometheus.is_ready)
        yield prometheus

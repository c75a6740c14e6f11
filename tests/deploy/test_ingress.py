import subprocess

import httpx
import pytest
from fastapi.routing import iter_route_contexts

from tests.deploy.manifests import objects
from tests.support.chat_fixtures import *  # noqa: F403
from tests.support.needs import program
from tests.support.servers import free_port

INSIDE = {"metrics", "healthz", "readyz", "openapi.json", "chatanswers", "search", "translate"}


def is_public(path):
    (rule,) = objects("base", "Ingress")["omos"]["spec"]["rules"]
    return any(
        path == listed["path"]
        or (listed["pathType"] == "Prefix" and path.startswith(f"{listed['path'].rstrip('/')}/"))
        for listed in rule["http"]["paths"]
    )


def test_the_ingress_passes_every_route_but_those_for_operators_and_the_cms(client):
    paths = {route.path for route in iter_route_contexts(client.app.routes)}

    kept_inside = {path.split("/")[1] for path in paths if not is_public(path)}
    passed = {path.split("/")[1] for path in paths if is_public(path)}

    assert kept_inside == INSIDE, "list a new public path in k8s/base/ingress.yaml"
    assert not passed & INSIDE


@pytest.mark.parametrize(
    ("variant", "level", "is_logged"),
    [
        ("base", "notice", False),
        ("components/silent-controller", "emerg", False),
        ("components/silent-controller", "notice", True),
    ],
)
def test_a_failing_gateway_puts_no_path_in_the_error_log(tmp_path, variant, level, is_logged):
    annotations = objects(variant, "Ingress")["omos"]["metadata"]["annotations"]
    snippet = annotations.get("nginx.ingress.kubernetes.io/configuration-snippet", "")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    port = free_port()
    (tmp_path / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; error_log stderr {level}; events {{}}
        http {{
            access_log off; {" ".join(f"{kind}_temp_path {kind};" for kind in kinds)}
            server {{
                listen 127.0.0.1:{port};
                location / {{ proxy_pass http://unix:{tmp_path.parent}/gone; {snippet} }}
            }}
        }}""")
    command = [program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as nginx,
        httpx.Client(transport=httpx.HTTPTransport(retries=6), trust_env=False) as client,
    ):
        try:
            response = client.get(f"http://127.0.0.1:{port}/api/v3/stadt/de/chat/the-key/")
        finally:
            nginx.terminate()
        log = nginx.stderr.read()

    assert (response.status_code, "the-key" in log) == (502, is_logged)

from fastapi.routing import iter_route_contexts

from tests.deploy.manifests import objects
from tests.support.chat_fixtures import *  # noqa: F403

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

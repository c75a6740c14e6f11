"""Reads the policies as Kubernetes documents them. No network plugin has enforced them."""

from ipaddress import ip_address, ip_network

import pytest

from omos.store.signals import Service
from tests.deploy.manifests import EVERYTHING, container_of, objects, pods, selects

SERVICES = ["gateway", *map(str, Service)]
JOBS = ["migrate", "guide-sync", "retention", "replay"]
LLMS = {"vllm": 8000, "tgi": 8080}
# Namespaces by their labels, and addresses, which are only compared and never contacted.
OUTSIDE = {
    "dns": {},
    "stranger": {},
    "ingress": {"omos-ingress": "true"},
    "prometheus": {"omos-monitoring": "true"},
    "libretranslate": {"omos-backend": "true"},
    "internet": ip_address("203.0.113.1"),
    "link-local": ip_address("169.254.0.1"),
    "private": ip_address("10.1.2.3"),
}


def is_peer(peer, name):
    other = OUTSIDE.get(name)
    if "podSelector" in peer:
        return other is None and selects(peer["podSelector"], labels_of(name))
    if "namespaceSelector" in peer:
        return isinstance(other, dict) and selects(peer["namespaceSelector"], other)
    block = peer["ipBlock"]
    return hasattr(other, "version") and (
        other in ip_network(block["cidr"])
        and not any(other in ip_network(hole) for hole in block.get("except", ()))
    )


def labels_of(name):
    return pods(EVERYTHING)[name]["metadata"]["labels"]


def permits(name, direction, other, port_names):
    if name in OUTSIDE:
        return True
    policies = [
        policy["spec"]
        for policy in objects(EVERYTHING, "NetworkPolicy").values()
        if direction.capitalize() in policy["spec"]["policyTypes"]
        and selects(policy["spec"]["podSelector"], labels_of(name))
    ]
    peers = "to" if direction == "egress" else "from"
    return not policies or any(
        (peers not in rule or any(is_peer(peer, other) for peer in rule[peers]))
        and ("ports" not in rule or any(port["port"] in port_names for port in rule["ports"]))
        for policy in policies
        for rule in policy.get(direction, ())
    )


def reaches(source, target, port):
    declared = [] if target in OUTSIDE else container_of(pods(EVERYTHING)[target])["ports"]
    names = {port, *(each["name"] for each in declared if each["containerPort"] == port)}
    return permits(source, "egress", target, names) and permits(target, "ingress", source, names)


@pytest.mark.parametrize(
    ("sources", "target", "port"),
    [
        ([*SERVICES, *JOBS, *LLMS], "dns", 53),
        ([*SERVICES, *JOBS], "postgres", 5432),
        ([*SERVICES, *JOBS], "private", 5432),
        (SERVICES, "redis", 6379),
        ([*{*SERVICES} - {"letters"}, "guide-sync", "replay", *LLMS], "internet", 443),
        (["handoff"], "internet", 587),
        (["translator"], "libretranslate", 5000),
        *((["translator", "reader", "replay"], *server) for server in LLMS.items()),
        (["ingress", "prometheus"], "gateway", 8000),
        *((["prometheus"], str(service), 8001) for service in Service),
    ],
)
def test_needed_traffic_passes(sources, target, port):
    assert [source for source in sources if not reaches(source, target, port)] == []


@pytest.mark.parametrize(
    ("sources", "target", "port"),
    [
        (["stranger", "reader"], "gateway", 8000),
        (["stranger", "ingress", "gateway"], "reader", 8001),
        (["stranger", "ingress", "prometheus", *LLMS], "postgres", 5432),
        (["stranger", "ingress", "prometheus", *LLMS], "redis", 6379),
        *((["stranger", "ingress", "gateway"], *server) for server in LLMS.items()),
        (["postgres", "redis", "migrate", "retention", "letters"], "internet", 443),
        (SERVICES, "link-local", 443),
        (SERVICES, "private", 443),
    ],
)
def test_other_traffic_does_not(sources, target, port):
    assert [source for source in sources if reaches(source, target, port)] == []

"""The PromQL of the alerts and of the dashboards as Grafana gets them."""

import json

import yaml

from tests.deploy.manifests import DEPLOY


def alerts():
    groups = yaml.safe_load((DEPLOY / "prometheus/alerts.yml").read_text())["groups"]
    return {rule["alert"]: rule for group in groups for rule in group["rules"]}


def panel_queries(minutes):
    """By dashboard, panel and letter, with Grafana's variables filled in for all regions."""
    variables = {"$region": ".*"}
    for name in ("$__range", "$__interval"):
        variables |= {f"{name}_ms": str(minutes * 60_000), name: f"{minutes}m"}
    queries = {}
    for path in (DEPLOY / "grafana/dashboards").iterdir():
        text = path.read_text()
        for name, value in variables.items():
            text = text.replace(name, value)
        for panel in json.loads(text)["panels"]:
            for target in panel.get("targets", ()):
                queries[path.stem, panel["title"], target["refId"]] = target["expr"]
    return queries

"""Writes Grafana's dashboards from deploy/grafana/*.toml, and the alerts as a PrometheusRule.

python3 scripts/generate_monitoring.py

Panels stand three abreast. Each has a `title` and `queries` (PromQL by legend), and may have a
`description`, a `unit` of Grafana's, a `row` that it starts, and a `type`:

    lines   values over time; the default
    bars    counts in each step of time
    totals  one value a series, for the whole period
    stat    what is there or not; red at 0

`added(counter_total{...})` in a query is the counter's increase in the step or the period. Unlike
`increase`, it includes the event with which a series began. In a quiet region that is most of them.
"""

import json
import re
import textwrap
import tomllib
from pathlib import Path
from typing import Any

_Json = dict[str, Any]

_ROOT = Path(__file__).resolve().parents[1]
_RULES = _ROOT / "k8s/components/prometheus-operator/rules.yaml"
_RULES_HEAD = """\
# Generated from deploy/prometheus/alerts.yml by scripts/generate_monitoring.py.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: omos
spec:
"""
_ADDED = re.compile(r"added\((?P<name>\w+)_(?P<suffix>total|bucket)(?P<labels>\{[^}]*\})?\)")
_DATASOURCE = {"type": "prometheus", "uid": "${datasource}"}
_GRID_WIDTH, _PANEL_WIDTH, _PANEL_HEIGHT = 24, 8, 8

_LAST_VALUE = {"reduceOptions": {"calcs": ["lastNotNull"]}}
_RED_AT_ZERO = [{"color": "red", "value": None}, {"color": "green", "value": 1}]
# For each type: Grafana's panel, its options and its field defaults.
_TYPES: dict[str, tuple[str, _Json, _Json]] = {
    "lines": ("timeseries", {"tooltip": {"mode": "multi"}}, {}),
    "bars": (
        "timeseries",
        {"tooltip": {"mode": "multi"}},
        {"custom": {"drawStyle": "bars", "fillOpacity": 80, "stacking": {"mode": "normal"}}},
    ),
    "totals": (
        "bargauge",
        _LAST_VALUE | {"orientation": "horizontal", "displayMode": "basic"},
        {"color": {"mode": "fixed", "fixedColor": "blue"}},
    ),
    "stat": (
        "stat",
        _LAST_VALUE | {"textMode": "value_and_name", "colorMode": "background"},
        {"thresholds": {"mode": "absolute", "steps": _RED_AT_ZERO}},
    ),
}
_DATASOURCE_VARIABLE = {
    "name": "datasource",
    "label": "Data source",
    "type": "datasource",
    "query": "prometheus",
}
_REGION_VARIABLE = {
    "name": "region",
    "label": "Region",
    "type": "query",
    "datasource": _DATASOURCE,
    "query": "label_values(omos_guide_pages, region)",
    "refresh": 2,
    "sort": 1,
    "multi": True,
    "includeAll": True,
    "allValue": ".*",
    "current": {"text": "All", "value": "$__all"},
}


def generated_files() -> dict[Path, str]:
    alerts = (_ROOT / "deploy/prometheus/alerts.yml").read_text()
    files = {_RULES: _RULES_HEAD + textwrap.indent(alerts[alerts.index("groups:") :], "  ")}
    for source in (_ROOT / "deploy/grafana").glob("*.toml"):
        dashboard = _dashboard(tomllib.loads(source.read_text()))
        path = source.parent / "dashboards" / f"{dashboard['uid']}.json"
        files[path] = json.dumps(dashboard, indent=1) + "\n"
    return files


def _dashboard(source: _Json) -> _Json:
    by_region = "$region" in json.dumps(source)
    return {
        "uid": source["uid"],
        "title": source["title"],
        "tags": ["omos"],
        "links": [{"type": "dashboards", "tags": ["omos"]}],
        "schemaVersion": 39,
        "editable": False,
        "graphTooltip": 1,
        "refresh": "1m",
        "time": {"from": f"now-{source['period']}", "to": "now"},
        "templating": {"list": [_DATASOURCE_VARIABLE, *([_REGION_VARIABLE] if by_region else [])]},
        "panels": _laid_out(source["panels"]),
    }


def _laid_out(sources: list[_Json]) -> list[_Json]:
    panels: list[_Json] = []
    x = y = 0
    for source in sources:
        if x == _GRID_WIDTH or (x and "row" in source):
            x, y = 0, y + _PANEL_HEIGHT
        if "row" in source:
            place = {"x": 0, "y": y, "w": _GRID_WIDTH, "h": 1}
            panels.append({"type": "row", "title": source["row"], "gridPos": place})
            y += 1
        place = {"x": x, "y": y, "w": _PANEL_WIDTH, "h": _PANEL_HEIGHT}
        panels.append(_panel(source) | {"gridPos": place})
        x += _PANEL_WIDTH
    return [{"id": number, **panel} for number, panel in enumerate(panels, 1)]


def _panel(source: _Json) -> _Json:
    kind = source.get("type", "lines")
    grafana_type, options, defaults = _TYPES[kind]
    over_time = grafana_type == "timeseries"
    targets = [
        {
            "refId": chr(ord("A") + number),
            "legendFormat": legend,
            "expr": _promql(query, "$__interval" if over_time else "$__range"),
            "range": over_time,
            "instant": not over_time,
        }
        for number, (legend, query) in enumerate(source["queries"].items())
    ]
    # A step has to hold several scrapes.
    steps = {"interval": "2m", "maxDataPoints": 100} if kind == "bars" else {}
    return {
        "type": grafana_type,
        "title": source["title"],
        "description": source.get("description", ""),
        "datasource": _DATASOURCE,
        "targets": targets,
        "options": options,
        "fieldConfig": {"defaults": {"unit": source.get("unit", "short"), "min": 0, **defaults}},
        **steps,
    }


def _promql(query: str, window: str) -> str:
    def added(match: re.Match[str]) -> str:
        selector = f"{match['labels'] or ''}[{window}]"
        counts = f"{match['name']}_{match['suffix']}{selector}"
        is_new = f"min_over_time({match['name']}_created{selector}) > time() - {window}_ms / 1000"
        whole = f"last_over_time({counts}) and ignoring (le) {is_new} unless resets({counts}) > 0"
        return f"{whole} or increase({counts})"

    return _ADDED.sub(added, query)


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text)

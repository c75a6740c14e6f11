import json
import re

import yaml

from scripts.generate_monitoring import generated_files
from tests.deploy.manifests import DEPLOY, compose_services, objects, output_of
from tests.deploy.queries import alerts, panel_queries
from tests.support.needs import REPOSITORY


def test_generated_files_are_up_to_date():
    stale = [path.name for path, text in generated_files().items() if path.read_text() != text]

    assert not stale, "run scripts/generate_monitoring.py"


def test_promtool_accepts_the_configuration_and_its_rules():
    report = output_of("promtool", "check", "config", DEPLOY / "prometheus/prometheus.yml")

    assert f"{len(alerts())} rules found" in report


def test_alerts_fire_when_they_should_and_only_then():
    files = list(DEPLOY.glob("prometheus/*_test.yml"))
    cases = "".join(path.read_text() for path in files)

    assert "SUCCESS" in output_of("promtool", "test", "rules", *files)
    assert [name for name in alerts() if name not in cases] == []


def test_each_alert_links_to_its_own_runbook_entry():
    runbook = (REPOSITORY / "docs/monitoring.md").read_text()

    assert re.findall(r"^### (Omos\w+)\n\n\w", runbook, re.MULTILINE) == list(alerts())
    for name, rule in alerts().items():
        assert rule["annotations"]["runbook"] == f"docs/monitoring.md#{name.lower()}"


def test_totals_count_a_series_first_event_but_none_from_before_the_period(tmp_path):
    query = panel_queries(minutes=10)["omos-quality", "Messages by language", "A"]
    counts_and_births = {
        "new": ("_x15 1 1 1 3 3 3", "_x15 900x5"),
        "gone": ("_x12 2 2 stale", "_x12 720 720 stale"),
        "old": ("7x20", "0x20"),
        "restarted": ("7x15 2x4", "0x15 960x4"),
    }
    series = [
        {"series": f'omos_outcomes_{suffix}{{language="{name}"}}', "values": values}
        for name, both in counts_and_births.items()
        for suffix, values in zip(("total", "created"), both, strict=True)
    ]
    expected = {"new": 3, "gone": 2, "old": 0, "restarted": 2}
    samples = [{"labels": f'{{language="{k}"}}', "value": v} for k, v in expected.items()]
    check = {"expr": f"round({query})", "eval_time": "20m", "exp_samples": samples}
    case = {"interval": "1m", "input_series": series, "promql_expr_test": [check]}
    (tmp_path / "test.yml").write_text(json.dumps({"tests": [case]}))

    assert "SUCCESS" in output_of("promtool", "test", "rules", tmp_path / "test.yml")


def test_grafana_is_given_the_dashboards_and_its_prometheus():
    provisioning = DEPLOY / "grafana/provisioning"
    (provider,) = yaml.safe_load((provisioning / "dashboards/omos.yaml").read_text())["providers"]
    sources = yaml.safe_load((provisioning / "datasources/prometheus.yaml").read_text())
    services = compose_services()
    mounts = {volume["target"]: volume["source"] for volume in services["grafana"]["volumes"]}
    in_compose = {path.name for path in (DEPLOY / mounts[provider["options"]["path"]]).iterdir()}
    in_kubernetes = objects("overlays/production", "ConfigMap")["omos-dashboards"]["data"].keys()

    assert in_compose == in_kubernetes == {"omos-service.json", "omos-quality.json"}
    port = services["prometheus"]["ports"][0]["target"]
    assert sources["datasources"][0]["url"] == f"http://prometheus:{port}"

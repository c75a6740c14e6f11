from pathlib import Path

import pytest

from omos.domain import InputError, Mode
from omos.settings import load_settings


@pytest.fixture
def from_file(tmp_path, monkeypatch):
    def load(text, encoding="utf-8"):
        file = tmp_path / "omos.toml"
        file.write_bytes(text.encode(encoding))
        monkeypatch.setenv("OMOS_CONFIG", str(file))
        return load_settings()

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "line", ['mode = "balanced"', 'mode =\xa0"Balanced "', 'OMOS_MODE = "BALANCED"']
)
def test_a_file_is_read_however_it_was_typed_and_saved(from_file, line, encoding):
    assert from_file(f"# Für Würzburg\r\n{line}\r\n", encoding).mode is Mode.BALANCED


def test_an_empty_file_changes_nothing(from_file):
    defaults = load_settings()

    assert from_file("") == defaults


def test_a_choice_in_the_environment_may_be_in_capitals(monkeypatch):
    monkeypatch.setenv("OMOS_LOG_LEVEL", "DEBUG")

    assert load_settings().log_level == "debug"


def test_a_tilde_is_the_home_folder(from_file):
    assert from_file('reader_weights = "~/weights"').reader_weights == Path.home() / "weights"


def test_a_fault_names_the_place_where_the_setting_stands(from_file, monkeypatch):
    with pytest.raises(InputError, match=r"retention in \S+omos\.toml: there is no such setting"):
        from_file("retention = 30")
    with pytest.raises(InputError, match=r"mode in \S+omos\.toml: .*'cautious'"):
        from_file('mode = "bold"')

    monkeypatch.setenv("OMOS_MODE", "bold")
    with pytest.raises(InputError, match=r"setting OMOS_MODE: .*'cautious'"):
        from_file('mode = "balanced"')


@pytest.mark.parametrize("name", ["OMOS_RETENSION_DAYS", "OMOS_RETENTION", "omos_retention_day"])
def test_a_misspelt_variable_is_refused_with_the_nearest_name(monkeypatch, name):
    monkeypatch.setenv(name, "365")

    with pytest.raises(InputError, match=rf"{name.upper()} is no setting.*OMOS_RETENTION_DAYS\?"):
        load_settings()


def test_the_service_links_of_kubernetes_are_no_settings(monkeypatch):
    defaults = load_settings()
    for name, value in {
        "OMOS_SHARED_DIR": "shared",
        "OMOS_SERVICE_HOST": "10.0.0.1",
        "OMOS_GATEWAY_SERVICE_PORT_HTTP": "80",
        "OMOS_PORT": "tcp://10.0.0.1:80",
        "OMOS_PORT_80_TCP_PROTO": "tcp",
        "OMOS_SMTP_PORT": "tcp://10.0.0.2:25",
    }.items():
        monkeypatch.setenv(name, value)

    assert load_settings() == defaults


def test_the_cms_routes_need_a_token_or_addresses(from_file):
    with pytest.raises(InputError, match="OMOS_CMS_ROUTES_ADDRESSES"):
        from_file("cms_routes = true")
    with pytest.raises(InputError, match="cms_routes_token"):
        from_file('cms_routes = true\ncms_routes_token = " "')

    assert from_file('cms_routes = true\ncms_routes_addresses = "192.0.2.7"').cms_routes
    assert from_file('cms_routes = true\ncms_routes_token = "long"').cms_routes

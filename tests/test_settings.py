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

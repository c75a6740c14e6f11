import subprocess
import sys
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from sqlalchemy import text

from omos.cli.main import main
from omos.inference.model_files import EMBEDDING_MODEL, READER_BASE_MODEL, ModelUnavailableError
from omos.jobs import job_queue
from omos.jobs.work import Stage
from omos.letters import tesseract
from omos.settings import load_settings
from omos.store.conversations import create_conversation
from omos.store.database import Database
from omos.store.signals import Service
from omos.wiring import model_downloads, translation
from omos.wiring.models import embedding_model, reader_base_model
from omos.wiring.product import Product
from omos.wiring.store import open_database
from tests.support.chat import Clock, add_account
from tests.support.loopback import Response
from tests.support.needs import REPOSITORY
from tests.support.servers import free_port, own_redis, postgres_database
from tests.support.stages import MarkingTranslator
from tests.support.translation import libretranslate_server


@pytest.fixture
def omos(monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("OMOS_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.delenv("OMOS_SHARED_DIR", raising=False)

    def run(*arguments, **settings):
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as end:  # noqa: PT012
            for name, value in settings.items():
                patch.setenv(f"OMOS_{name.upper()}", str(value))
            patch.setattr(sys, "argv", ["omos", *map(str, arguments)])
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(code=end.value.code, out=out, err=err)

    return run


def long_ago(days=3650):
    clock = Clock()
    clock.time = datetime.now(UTC) - timedelta(days=days)
    return Database(open_database(load_settings()).engine, clock=clock).writing()


def findings(result, verdict):
    lines = [line.split(None, 2) for line in result.out.splitlines()]
    return {part: sentence for found, part, sentence in lines if found == verdict}


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """Stands in for the download, with a cache of links like the real one's."""
    fetched = []

    def fetch(model):
        fetched.append(model.name)
        (folder := tmp_path / "cache" / model.name).mkdir(parents=True)
        (tmp_path / "cache" / "blob").write_text("weights")
        (folder / model.weights).symlink_to(tmp_path / "cache" / "blob")
        return folder

    monkeypatch.setattr(model_downloads, "fetch_model", fetch)
    return fetched


def test_pulled_models_are_plain_files_that_omos_then_uses(omos, hub, tmp_path):
    folder, own = tmp_path / "USB Stick", tmp_path / "own translation model"
    own.mkdir()

    first = omos("models", "pull", "--to", folder, translators="local", translation_model=own)
    second = omos("models", "pull", models_dir=folder)

    assert (first.code, second.code) == (0, 0)
    assert hub == [EMBEDDING_MODEL.name, READER_BASE_MODEL.name]
    settings = load_settings(models_dir=folder)
    used = [embedding_model(settings).name, reader_base_model(settings).name]
    assert first.out.splitlines() == [*used, str(own)]
    assert not any(path.is_symlink() for path in folder.rglob("*"))


def test_the_translation_model_is_pulled_once_into_the_same_folder(
    omos, hub, tmp_path, monkeypatch
):
    fetch_for_real = translation.fetch_translation_model
    (cached := tmp_path / "cached").mkdir()
    settings = {"translators": "local", "translation_model": "a/b", "models_dir": tmp_path / "m"}

    monkeypatch.setattr(translation, "fetch_translation_model", lambda name: cached)
    first = omos("models", "pull", **settings)
    monkeypatch.setattr(translation, "fetch_translation_model", fetch_for_real)
    monkeypatch.setattr("huggingface_hub.snapshot_download", None)
    second = omos("models", "pull", **settings)

    assert first.out == second.out
    assert first.out.splitlines()[-1] == str(tmp_path / "m/a/b")


def test_a_failed_download_keeps_the_others_and_names_the_way_out(omos, hub, monkeypatch):
    def fail(name):
        raise ModelUnavailableError("It could not be downloaded.")

    monkeypatch.setattr(translation, "fetch_translation_model", fail)

    result = omos("models", "pull", translators="local")

    assert (result.code, len(result.out.splitlines())) == (1, 2)
    assert "OMOS_TRANSLATORS" in result.err


def test_the_doctor_finds_a_sound_cluster_sound(omos, hub, tmp_path):
    with (
        postgres_database() as url,
        own_redis() as redis,
        libretranslate_server(lambda text: "Wo kann ich Deutsch lernen?") as translator,
    ):
        settings = {"database_url": url, "redis_url": redis.url, "models_dir": tmp_path / "m"}
        settings |= {"translators": "libretranslate", "libretranslate_url": translator.url}
        omos("models", "pull", **settings)
        omos("guide", "sync", "--sample", **settings)

        result = omos("doctor", **settings)

    assert (result.code, findings(result, "FAULT")) == (0, {})
    assert list(findings(result, "ok")) == [
        "settings", "database", "broker", "models", "translators",
        *([] if tesseract.missing() else ["letters"]),
    ]  # fmt: skip
    assert "omos worker retriever" in findings(result, "note")["guides"]
    assert "go-live      musterstadt: Imprint (missing)." in result.out


def test_the_doctor_names_every_fault_with_its_remedy_and_no_password(omos, tmp_path):
    with libretranslate_server(lambda text: Response(status=403)) as translator:
        result = omos(
            "doctor",
            database_url=f"postgresql://omos:geheim@127.0.0.1:{free_port()}/omos",
            redis_url=f"redis://:geheim@127.0.0.1:{free_port()}",
            models_dir=tmp_path,
            translators="libretranslate",
            libretranslate_url=translator.url,
        )

    faults = findings(result, "FAULT")
    assert result.code == 1
    assert "OMOS_DATABASE_URL" in faults["database"]
    assert "OMOS_REDIS_URL" in faults["broker"]
    assert "omos models pull" in faults["models"]
    assert "refused the key" in faults["translators"]
    assert "geheim" not in result.out + result.err


def test_the_doctor_creates_nothing_and_names_a_bad_setting(omos, tmp_path):
    assert "`omos serve` creates it" in findings(omos("doctor"), "note")["database"]
    assert not (tmp_path / "data").exists()

    assert "OMOS_RETENTION_DAYS" in findings(omos("doctor", retention_days=0), "FAULT")["settings"]
    assert "OMOS_RETENTION_DAYS" in findings(omos("doctor", retension_days=9), "FAULT")["settings"]


def test_the_doctor_notices_that_no_worker_comes(omos):
    with long_ago() as db:
        job_queue.enqueue(db, Stage("read", Service.READER))

    assert "for the reader; start `omos serve`" in findings(omos("doctor"), "FAULT")["database"]


def test_moving_to_postgresql_and_expiring_there(omos, tmp_path):
    with long_ago() as db:
        create_conversation(db, "musterstadt", None)

    with postgres_database(migrated=False) as url:
        results = [
            omos("db", "backup", tmp_path / "backup.db"),
            omos("db", "migrate", database_url=url),
            omos("db", "restore", tmp_path / "backup.db", database_url=url),
            omos("db", "expire", database_url=url, retention_days=90),
        ]

    assert [result.code for result in results] == [0, 0, 0, 0]
    assert results[-1].err == "Expired conversations deleted: 1.\n"


def test_expiring_takes_the_servers_period_and_never_the_default(omos, monkeypatch):
    with long_ago(days=100) as db:
        create_conversation(db, "musterstadt", None)

    def period_of_a_server(**variables):
        with monkeypatch.context() as patch:
            for name, value in variables.items():
                patch.setenv(name, value)
            return Product(load_settings(), {}, MarkingTranslator()).backend.settings.retention_days

    refused = omos("db", "expire")
    assert (refused.code, "OMOS_RETENTION_DAYS" in refused.err) == (2, True)
    assert period_of_a_server(OMOS_RETENTION_DAYS="365") == period_of_a_server() == 365
    assert omos("db", "expire").err == "Expired conversations deleted: 0.\n"
    assert period_of_a_server(OMOS_RETENTION_DAYS="90") == 90
    assert omos("db", "expire").err == "Expired conversations deleted: 1.\n"


def test_a_restore_hits_no_database_but_the_one_that_is_meant(omos, tmp_path):
    live = {"database_url": f"sqlite:///{tmp_path}/live/omos.db", "retention_days": 1}
    restore = ["db", "restore", tmp_path / "backup.db", "--replace"]
    omos("db", "migrate", **live)
    omos("db", "backup", tmp_path / "backup.db", **live)
    server = open_database(load_settings(data_dir=tmp_path / "live"))
    add_account(server)

    assert "is in use" in omos(*restore, **live).err
    server.engine.dispose()
    others = ("db expire", "guide remove stadt", "guide sync --sample")
    for command in (restore, *map(str.split, others)):
        assert "two databases" in omos(*command, "--data-dir", tmp_path / "scratch", **live).err
    assert "itself" in omos("db", "restore", tmp_path / "live/omos.db", "--replace", **live).err
    assert "Ada" in omos("account", "list", **live).out

    done = omos(*restore, "--data-dir", tmp_path / "live", **live)
    (kept,) = (tmp_path / "live").glob("omos-replaced-*")
    assert (done.code, str(kept) in done.err, "new password" in done.err) == (0, True, False)
    assert "new password" in omos(*restore, "--data-dir", tmp_path / "scratch").err


def test_there_is_no_backup_of_a_mistyped_folder(omos, tmp_path):
    result = omos("db", "backup", tmp_path / "backup.db", "--data-dir", tmp_path / "dta")

    assert (result.code, list(tmp_path.iterdir())) == (2, [])


@pytest.mark.parametrize("command", ["db migrate", "db expire", "setup-link", "doctor"])
def test_a_newer_database_is_refused(omos, command):
    with open_database(load_settings()).writing() as db:
        db.execute(text("INSERT INTO alembic_version VALUES ('later')"))

    result = omos(*command.split())

    assert result.code == 1
    assert "newer version" in result.out + result.err


def test_the_setup_link_is_for_the_first_account_only(omos):
    first = omos("setup-link", public_url="https://omos.example.org/")
    add_account(open_database(load_settings()))

    assert first.out.startswith("https://omos.example.org/inbox/setup/")
    assert omos("setup-link").code == 1


def test_a_gateway_without_its_servers_says_what_to_set():
    command = [sys.executable, "-m", "tests.support.scripted_cluster", "gateway", "--port", "0"]

    result = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True)

    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "OMOS_REDIS_URL" in result.stderr

import json
from importlib.metadata import version
from zipfile import ZipFile

import pytest
from typer.testing import CliRunner

from omos.cli.main import app
from omos.domain import Guide, InputError
from omos.guide.storage.snapshots import Source, pack, store_guide
from omos.store.database import ConflictError
from tests.support.chat import add_account
from tests.support.chat_fixtures import *  # noqa: F403
from tests.support.checklist import enrol, with_password
from tests.support.desk import PASSWORD, Staff

pytestmark = pytest.mark.usefixtures("settings")


def omos(*arguments):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def accounts():
    return {each["email"]: each for each in json.loads(omos("account", "list", "--json"))}


def region():
    return json.loads(omos("region", "show", "musterstadt", "--json"))


def test_the_printed_link_opens_the_new_account(client, monkeypatch):
    monkeypatch.setenv("OMOS_PUBLIC_URL", "https://omos.example.org")

    link = omos("account", "invite", "Ada@Example.org", "--name", "Ada", "--region", "Musterstadt")

    ada, path = Staff(client), link.strip().removeprefix("https://omos.example.org/inbox")
    ada.post(path, password=PASSWORD, repeated=PASSWORD)
    assert "ada@example.org" in ada.text("/me")
    assert accounts()["ada@example.org"]["regions"] == ["musterstadt"]
    omos("account", "sign-out", "ada@example.org")
    assert ada.get("/me").status_code == 303


def test_an_account_is_changed_disabled_and_enabled(database):
    email = add_account(database).email

    omos("account", "change", email, "--role", "editor", "--all-regions")
    omos("account", "disable", email)

    assert omos("account", "list").split()[-5:] == [email, "Ada", "editor", "disabled", "(all)"]
    with pytest.raises(ConflictError, match="enable it first"):
        omos("account", "reset", email)
    omos("account", "enable", email)
    assert "/inbox/password/" in omos("account", "reset", email)


def test_the_operator_helps_a_last_admin_who_has_lost_the_phone(client, clock):
    admin = with_password(client, "Ada", "admin", None)
    enrol(admin, clock)
    omos("region", "set", "musterstadt", "--require-second-factor", "--hours", "fri 22-2")
    assert accounts()["ada@example.org"]["has_second_factor"]

    omos("account", "reset-second-factor", "ada@example.org")

    assert admin.get("/me/second-factor").status_code == 303
    again = admin.post("/sign-in", email="ada@example.org", password=PASSWORD)
    assert again.headers["location"] == "/inbox/me/second-factor/app"
    assert region()["opening_hours"] == [{"weekday": 4, "opens": "22:00:00", "closes": "02:00:00"}]


def test_a_region_is_exported_to_a_private_file_and_erased_after_a_yes(newcomer, tmp_path):
    omos("region", "export", "musterstadt", str(file := tmp_path / "all.zip"))

    with ZipFile(file) as archive:
        assert len(json.loads(archive.read("conversations.json"))) == 1
    assert file.stat().st_mode & 0o777 == 0o600
    with pytest.raises(InputError, match="name a new file"):
        omos("region", "export", "musterstadt", str(file))
    assert CliRunner().invoke(app, ["region", "erase", "musterstadt"], input="n\n").exit_code == 1
    assert newcomer.request("GET").status_code == 200
    omos("region", "erase", "musterstadt", "--yes")
    assert newcomer.request("GET").status_code == 401


def test_the_operator_cannot_disable_the_last_admin_either(database):
    email = add_account(database, role="admin", regions=None).email

    with pytest.raises(ConflictError, match="last admin"):
        omos("account", "disable", email)
    assert accounts()[email]["active"]


def test_a_region_goes_by_the_name_in_its_guide_until_it_is_given_one(database):
    with database.writing() as db:
        store_guide(db, pack(Guide("lkmuenchen", {}, "Landkreis München")), Source.CMS)

    assert "Landkreis München" in omos("region", "set", "lkmuenchen", "--handoff", "off")
    assert "Kreis München" in omos("region", "set", "lkmuenchen", "--name", "Kreis München")


def test_the_version_is_that_of_the_installed_package():
    assert omos("--version") == f"omos {version('omos')}\n"


def test_region_settings_change_one_by_one_and_can_be_cleared():
    hours = ("--hours", "Mo-Do 9-12, 14-16", "--hours", "sat 10-12")
    omos("region", "set", "musterstadt", *hours, "--number", "women=0821 123456", "--webhook")
    omos("region", "set", "musterstadt", "--handoff", "off", "--notify", "team@example.org")

    assert [span["weekday"] for span in region()["opening_hours"]] == [0, 0, 1, 1, 2, 2, 3, 3, 5]
    assert (region()["handoff"], region()["notify_webhook"]) == ("off", True)
    assert "women=0821 123456" in omos("region", "show", "musterstadt")
    omos("region", "set", "musterstadt", "--no-attachments")
    assert region()["attachments"] is False

    omos("region", "set", "musterstadt", "--hours", "", "--number", "women=", "--notify", "")
    assert not any(region()[key] for key in ("opening_hours", "emergency_numbers", "notify_emails"))


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ("account invite ada@example.org --name Ada", "--all-regions"),
        ("account invite ada --name Ada --all-regions", "name@example.org"),
        ("account reset nobody@example.org", "omos account list"),
        ("region set musterstadt", "Name what to change"),
        ("region set ../x --handoff off", "such as musterstadt"),
        ("region set musterstadt --hours 9-12", "mon-fri"),
        ("region set musterstadt --number taxi=123", "police"),
        ("region set musterstadt --privacy-url example", "https://"),
    ],
)
def test_bad_input_names_its_remedy(arguments, remedy):
    with pytest.raises(InputError, match=remedy):
        omos(*arguments.split())

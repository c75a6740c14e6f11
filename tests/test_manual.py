"""Holds the manual to the code."""

import re
import shlex

from typer.main import get_command

from omos.cli.main import app
from omos.settings import Settings
from scripts.generate_settings import REFERENCE, reference
from tests.support.needs import REPOSITORY

PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in (*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md"))
}
SETTINGS = {f"OMOS_{name.upper()}" for name in Settings.model_fields}


def leads_somewhere(link, folder):
    name, _, anchor = link.partition("#")
    path = (folder / name).resolve()
    headings = re.findall(r"^#+ (.*)", PAGES.get(path, ""), re.MULTILINE)
    anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
    return anchor in anchors if anchor else path.exists()


def test_the_settings_reference_is_current_and_complete():
    assert PAGES[REFERENCE] == reference(), "run `python -m scripts.generate_settings`"
    assert set(re.findall(r"^\| `(\w+)`", PAGES[REFERENCE], re.MULTILINE)) == SETTINGS


def test_every_link_leads_somewhere():
    links = [
        (page.name + link if link.startswith("#") else link, page.parent)
        for page, text in PAGES.items()
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", text)
    ]

    assert len(links) > len(PAGES)
    assert [link for link in links if not leads_somewhere(*link)] == []


def test_the_code_names_only_pages_that_exist():
    folders = ("services", "scripts", "benchmarks", "deploy", "k8s")
    files = [path for top in folders for path in (REPOSITORY / top).rglob("*")]
    sources = [path for path in files if path.suffix in {".py", ".html", ".toml", ".yaml", ".yml"}]
    text = "".join(path.read_text(encoding="utf-8") for path in sources)
    links = set(re.findall(r"\bdocs/[\w-]+\.md(?:#[\w-]+)?", text))

    assert links
    assert [link for link in links if not leads_somewhere(link, REPOSITORY)] == []


def test_every_variable_is_a_setting():
    named = set(re.findall(r"\bOMOS_[A-Z_]+", "".join(PAGES.values())))

    assert named - SETTINGS == {"OMOS_CONFIG", "OMOS_SHARED_DIR"}


def test_every_command_and_flag_exists():
    lines = re.findall(r"(?:`|^ *(?:\$ |\w+=\S+ )?)omos ([^`#\n]+)", "".join(PAGES.values()), re.M)
    omos = get_command(app)

    assert len(lines) > len(PAGES)
    for line in lines:
        command, words = omos, shlex.split(line)
        while hasattr(command, "commands") and words and not words[0].startswith("-"):
            command = command.commands[words.pop(0)]
        flags = {flag for parameter in command.params for flag in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= {*flags, "--help"}, line

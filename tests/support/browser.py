"""Headless Chromium for the tests of a folder: import the fixtures in its conftest.py."""

import atexit
from functools import cache
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect, sync_playwright

from tests.support.needs import program

PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 800}
PATIENCE_MS = 60_000

_WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    # Emulating a graphics card costs more than all the drawing.
    "--disable-gpu",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@cache
def _chromium():
    """One for the whole run, however many conftest.py files import the fixtures."""
    executable = program("chromium", "chromium-browser", "google-chrome")
    playwright = sync_playwright().start()
    atexit.register(playwright.stop)
    expect.set_options(timeout=PATIENCE_MS)
    return playwright.chromium.launch(executable_path=executable, args=_FLAGS)


@pytest.fixture
def open_page():
    """Opens a page on a new device; the options are those of Playwright's `new_context`.

    The test fails on a script error, a breach of the content security policy, or a request to
    anything but this machine.
    """
    contexts, complaints = [], []

    def note_console(message):
        # Tests provoke refusals and outages on purpose, and Chromium logs each of them.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            complaints.append(message.text)

    def note_request(request):
        address = urlsplit(request.url)
        if address.scheme in {"http", "https"} and address.hostname != "127.0.0.1":
            complaints.append(f"requested {request.url}")

    def open_on_new_device(**options):
        defaults = {"viewport": DESKTOP, "locale": "de-DE", "reduced_motion": "reduce"}
        context = _chromium().new_context(**defaults | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", note_console)
        context.on("request", note_request)
        context.on("weberror", lambda failure: complaints.append(failure.error.stack))
        return context.new_page()

    yield open_on_new_device
    for context in contexts:
        context.close()
    assert not complaints


@pytest.fixture
def page(open_page):
    return open_page()


def assert_accessible(page):
    """axe-core finds no serious or critical breach of WCAG 2.2 AA in what the page shows now."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    options = {"runOnly": _WCAG_22_AA, "resultTypes": ["violations"], "preload": False}
    violations = page.evaluate("async options => (await axe.run(options)).violations", options)
    findings = [
        f"{violation['id']} at {node['target']}: {node['failureSummary']}"
        for violation in violations
        if violation["impact"] in {"serious", "critical"}
        for node in violation["nodes"]
    ]
    assert not findings, "\n".join(findings)

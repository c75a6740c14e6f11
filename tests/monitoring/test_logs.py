import json
import subprocess
import sys

PROGRAM = """
import threading, warnings
from omos.monitoring.logs import configure_logging

def fail():
    raise ValueError("Mein Name ist " + "Amira")

configure_logging("info")
warnings.warn("Something is deprecated.")
threading.Thread(target=fail).start()
"""


def test_warnings_and_dying_threads_are_json_without_the_exceptions_text():
    log = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True).stderr

    warning, failure = map(json.loads, log.splitlines())
    assert "deprecated" in warning["event"]
    assert failure["errors"][0]["type"] == "ValueError"
    assert "Amira" not in log

"""What `make cluster` runs, with the real models and the sample guide."""

import re
import signal
import subprocess
import sys

import httpx
import pytest

from tests.support.chat import Newcomer, eventually
from tests.support.needs import REPOSITORY
from tests.support.servers import free_port, need_servers


@pytest.mark.timeout(1200)
def test_it_answers_a_question_and_stops_with_ctrl_c(tmp_path):
    need_servers()
    log, port = tmp_path / "log", free_port()
    command = [sys.executable, "-m", "scripts.cluster", "--port", str(port)]

    def is_ready():
        assert cluster.poll() is None, log.read_text()
        return "\nReady." in log.read_text()

    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=REPOSITORY, stdout=output, stderr=output) as cluster,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client,
    ):
        try:
            eventually(is_ready, 900)
            newcomer = Newcomer.start(client, "musterstadt")
            newcomer.send("Wie hoch darf die Kaution für eine Wohnung sein?")
            (reply,) = eventually(newcomer.replies, 200)
            setup = client.get(re.search(r"works once\): (.*)", log.read_text())[1])
            cluster.send_signal(signal.SIGINT)
            cluster.wait(120)
        finally:
            cluster.terminate()

    assert {quote["path"] for quote in reply["reply"]["quotes"]} == {"/musterstadt/de/kaution/"}
    assert (setup.status_code, cluster.returncode) == (200, 0)
    assert "Traceback" not in log.read_text()

import logging
import time

from omos.progress import track


def slow_work():
    for seconds in track([1.1], "Indexing"):
        time.sleep(seconds)


def test_a_command_draws_a_bar(capsys, caplog):
    caplog.set_level(logging.WARNING, "omos.progress")

    slow_work()

    assert "Indexing: 100%|" in capsys.readouterr().err


def test_a_server_without_a_terminal_logs_its_progress_instead(capsys, caplog):
    caplog.set_level(logging.INFO, "omos.progress")

    slow_work()

    assert "\r" not in capsys.readouterr().err
    assert caplog.messages[-1].startswith("Indexing: 100% 1/1")

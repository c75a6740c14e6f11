"""The port of a gateway that still waits for its database."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.support.needs import REPOSITORY
from tests.support.servers import free_port


@contextmanager
def first_words_of_a_gateway(port):
    with socket.socket() as absent:
        absent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{absent.getsockname()[1]}"
        servers = {
            "OMOS_DATABASE_URL": f"postgresql://omos@{address}/omos",
            "OMOS_REDIS_URL": f"redis://{address}/0",
        }
        command = [sys.executable, "-c", "from omos.cli.main import main; main()", "gateway"]
        with subprocess.Popen(
            [*command, "--port", str(port)],
            cwd=REPOSITORY,
            env=os.environ | servers,
            stderr=subprocess.PIPE,
            text=True,
        ) as process:
            try:
                yield process.stderr.readline()
            finally:
                process.kill()


def test_it_refuses_connections_so_that_another_gateway_gets_them():
    port = free_port()
    with first_words_of_a_gateway(port) as words:
        assert "Trying again" in words
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", port)).close()


def test_a_busy_port_is_reported_before_the_wait():
    with (
        socket.create_server(("127.0.0.1", 0)) as other,
        first_words_of_a_gateway(other.getsockname()[1]) as words,
    ):
        assert "already in use" in words

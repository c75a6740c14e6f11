"""What some tests need from the machine. Missing it is a skip, but in CI a failure."""

import os
import shutil
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]


def unavailable(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def shared_path(relative):
    """A file of the public data, below the folder that OMOS_SHARED_DIR names."""
    path = Path(os.environ.get("OMOS_SHARED_DIR", REPOSITORY.parent / "shared"), relative)
    if not path.exists():
        unavailable(f"needs {relative} below OMOS_SHARED_DIR")
    return path


def program(*names):
    """The path of the first of these programs that is installed."""
    for name in names:
        if path := shutil.which(name):
            return path
    return unavailable(f"needs {names[0]} on PATH")

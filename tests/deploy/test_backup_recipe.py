import os
import re
import stat
import subprocess

from tests.deploy.manifests import MANUAL

# Stands in for the cluster: runs the pod's command here.
KUBECTL = """
kubectl() { while [ "$1" != -- ]; do shift; done; shift; "$@"; }
"""


def test_the_manuals_backup_is_private_and_overwrites_nothing(tmp_path):
    recipe = re.search(r"### Backups.*?```sh\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    (tmp_path / "omos").write_text('#!/bin/sh\necho "$CONTENT" > "$3"\n')
    (tmp_path / "omos").chmod(0o700)
    (pod := tmp_path / "pod").mkdir()

    for content in ("first", "second"):
        subprocess.run(
            ["bash", "-c", KUBECTL + recipe.replace("/tmp/", f"{pod}/")],
            cwd=tmp_path,
            env={"PATH": f"{tmp_path}:{os.environ['PATH']}", "CONTENT": content},
            umask=0o022,
            capture_output=True,
            check=False,
        )

    backup = tmp_path / "backup.db"
    assert (stat.S_IMODE(backup.stat().st_mode), backup.read_text()) == (0o600, "first\n")
    assert list(pod.iterdir()) == []

import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest

ALONE = ["unshare", "--net", "--map-root-user"]  # discovery broadcasts, so the nodes get a network of their own


def test_a_base_is_driven_and_stopped_in_mid_drive():
    if not (find_spec("rclpy") and shutil.which("unshare")) or subprocess.run([*ALONE, "true"]).returncode:
        pytest.skip("needs the ros-tests extra, and network namespaces")
    done = subprocess.run([*ALONE, sys.executable, "-m", "tests.serve.fake_base"], capture_output=True, timeout=300)
    assert b"the shift is over" in done.stdout, done.stderr.decode()

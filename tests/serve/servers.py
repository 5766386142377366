"""`wayword serve` as a process of its own, on a free loopback port."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager


@contextmanager
def served(*options, token="", cwd=None):
    command = [sys.executable, "-m", "wayword", "serve", "--port", "0", *options]
    environment = {**os.environ, "WAYWORD_TOKEN": token}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment, cwd=cwd) as server:
        try:
            line = server.stderr.readline()
            address = re.search(r"http://\S+", line)
            assert address, line + server.stderr.read()
            yield address[0]
        finally:
            server.terminate()
        assert "Traceback" not in server.stderr.read()


def eventually(look, seconds=60):
    end = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < end
        time.sleep(0.05)
    return found

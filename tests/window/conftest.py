import subprocess

import pytest


@pytest.fixture(scope="package")
def desktop():
    """An X display for these tests alone, since they move its pointer and change its keyboard and resolution."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "900x700x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        number = server.stdout.readline().strip()
        assert number, "Xvfb did not start"
        yield f":{number}"
        server.terminate()

"""`clutterpy record` in a real window, and the test that it writes under pytest."""

import os
import subprocess
import sys

from tests.conftest import ROOT

PROGRAM = """
import clutterpy as cp
from clutterpy import widgets as w

user, word = w.TextField(id="user"), w.TextField(password=True, placeholder="Password")
greeting = w.Label(id="greeting")

def log_in():
    greeting.text = f"Hello, {user.text}" if word.text == "Zq7-xv9" else "No"
    stage.call_later(0.05, stage.hide)

with cp.Stage(300, 200, position=(0, 0), scale_factor=1) as stage:
    stage.add_child(w.Column(user, word, w.Button("Log in", on_click=log_in), greeting))
    stage.call_later(0, lambda: print("ready", flush=True))
    cp.run(stage)
"""


def test_a_session_becomes_a_test_that_passes_with_the_password(desktop, tmp_path):
    (tmp_path / "login.py").write_text(PROGRAM)
    shared = {"cwd": tmp_path, "text": True, "stdout": subprocess.PIPE}
    environment = os.environ | {"PYTHONPATH": str(ROOT), "DISPLAY": desktop}
    command = [sys.executable, "-m", "clutterpy", "record", "login.py"]
    with subprocess.Popen(command, env=environment, **shared) as recording:
        try:
            assert recording.stdout.readline() == "ready\n"
            for words in (
                "mouseup 1 mousemove 50 16 windowfocus 1 click 1 type Ada",
                "mousemove 50 56 click 1 type Zq7-xv9",
                "mousemove 50 96 click 1",
            ):
                subprocess.run(["xdotool", *words.split()], env=environment, check=True)
            assert recording.wait(60) == 0
        finally:
            recording.kill()
    text = (tmp_path / "test_login.py").read_text()
    assert [line.strip() for line in text.partition("(driver):\n")[2].splitlines() if "wait" not in line] == [
        'driver.click("user")',
        'driver.type("Ada")',
        'driver.click("Password")',
        "driver.type(PASSWORD)",
        'driver.click("Log in")',
        'assert driver.find("user").text == "Ada"',
        'assert driver.find("greeting").text == "Hello, Ada"',
    ]
    environment |= {"DISPLAY": "", "TEST_PASSWORD": "Zq7-xv9"}
    done = subprocess.run([sys.executable, "-m", "pytest", "-q", "test_login.py"], env=environment, **shared)
    assert "1 passed" in done.stdout, done.stdout

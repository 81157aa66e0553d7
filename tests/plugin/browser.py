"""Just enough of the DevTools protocol to work a local page in Chromium, over a pair of pipes."""

import base64
import io
import json
import os
import select
import shutil
import subprocess
from contextlib import contextmanager

import numpy as np
from PIL import Image

NAMES = "chromium", "chromium-browser", "google-chrome"
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --disable-dev-shm-usage --remote-debugging-pipe --window-size=1100,900"""


@contextmanager
def browse(url, profile):
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
    assert program, "install Chromium, or set CHROMIUM to its path"
    flags = [*FLAGS.split(), f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
    # Chromium listens on descriptor 3 and answers on 4.
    command = ["sh", "-c", 'exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', program, *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        try:
            yield Page(process, url)
        finally:
            process.terminate()


class Page:
    def __init__(self, process, url):
        self._process, self._unread, self._serial, self._session = process, b"", 0, {}
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Network", "Log":
            self.call(f"{domain}.enable")
        self.open(url)

    def open(self, url):
        self.evaluate("window.isOld = true")
        self.call("Page.navigate", url=url)
        while self.evaluate("window.isOld || document.readyState != 'complete'"):
            self._receive()

    def call(self, method, **params):
        self._serial += 1
        request = {"id": self._serial, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        while (answer := self._receive()).get("id") != self._serial:
            pass
        assert "result" in answer, answer
        return answer["result"]

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def point(self, selector, across=0.5, down=0.5):
        box = self.evaluate(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")
        return round(box["x"] + box["width"] * across), round(box["y"] + box["height"] * down)

    def click(self, selector, across=0.5):
        self.evaluate(f"document.querySelector({selector!r}).scrollIntoView({{block: 'center'}})")
        x, y = self.point(selector, across)
        for kind, buttons in ("mousePressed", 1), ("mouseReleased", 0):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", buttons=buttons, clickCount=1)

    def press(self, keys):
        for key in keys:
            for kind in "keyDown", "keyUp":
                self.call("Input.dispatchKeyEvent", type=kind, key=key, modifiers=8 * key.isupper())

    def screenshot(self):
        return np.asarray(Image.open(io.BytesIO(base64.b64decode(self.call("Page.captureScreenshot")["data"]))))

    def _receive(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], 60)[0], "Chromium does not answer"
            chunk = self._process.stdout.read(1 << 20)
            assert chunk, "Chromium has exited"
            self._unread += chunk
        data, self._unread = self._unread.split(b"\0", 1)
        if "method" in (message := json.loads(data)):
            self.events.append(message)
        return message

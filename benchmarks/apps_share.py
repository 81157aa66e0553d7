"""Python's share of the application scenes: a frame in a window, on Mesa's driver that draws nothing.

xvfb-run -s "-screen 0 1400x800x24" python apps_share.py
"""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

APPS = Path(__file__).resolve().parent / "apps"
SCENES = "zoom_labels glide ticker table_fling open_page reflow cards live_chart video typing"

if __name__ == "__main__":
    for scene in sys.argv[1:] or SCENES.split():
        command = [sys.executable, APPS / "clutterpy_apps.py", f"--scene={scene}", "--seconds=1"]
        output = subprocess.check_output(command, env={**os.environ, "GALLIUM_NOOP": "true"}, text=True)
        print(f"{scene:12}{statistics.median(json.loads(output)['ms']):6.1f} ms")

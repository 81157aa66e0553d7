"""Runs ../apps/run.py on the scenes of this folder. It takes the same arguments."""

import runpy
import sys
from pathlib import Path

import more_scenes

if __name__ == "__main__":
    here = Path(more_scenes.__file__).resolve().parent
    main = runpy.run_path(str(here.parent / "apps" / "run.py"))["main"]
    main.__globals__["HERE"] = here
    sys.exit(main())

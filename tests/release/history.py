"""Finds the released commits in git, and unpacks one around today's code."""

import io
import shutil
import subprocess
import zipfile
from pathlib import Path

#: What is under test. Everything else in the unpacked folder is the release's.
PRODUCT = ("clutterpy", "renderlist", "pytest_clutterpy.py")


class ReleaseError(Exception):
    """The check itself is set up wrongly."""


def read_commits(path):
    """The full hash of each release, by its short one."""
    lines = (line.partition("#")[0].strip() for line in path.read_text("utf-8").splitlines())
    commits = {line[:7]: line for line in lines if line}
    if not commits:
        raise ReleaseError(f"{path.name} lists no release")
    return commits


def git(checkout, *arguments):
    done = subprocess.run(["git", *arguments], cwd=checkout, capture_output=True)
    if done.returncode:
        raise ReleaseError(f"git {' '.join(arguments)}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def reason_to_skip(checkout, commit):
    """Why this copy of the sources cannot have the commit, or None if it has it."""
    if not (checkout / ".git").exists():
        return "this is a source archive, with no .git"
    if shutil.which("git") is None:
        return "git is not installed"
    is_shallow = git(checkout, "rev-parse", "--is-shallow-repository").strip() == b"true"
    try:
        git(checkout, "cat-file", "-e", f"{commit}^{{commit}}")
    except ReleaseError:
        if is_shallow:
            return "this shallow clone lacks the commit; `git fetch --unshallow` gets it"
        # Skipping here would let a mistyped hash turn the check off.
        raise ReleaseError(f"the clone has its whole history, but no commit {commit}") from None
    return None


def unpack(checkout, commit, folder):
    """Write the release's files to `folder`, with the checkout's product in place of the release's.

    The product is copied in because released tests start interpreters with their own root as PYTHONPATH. Those would
    otherwise import whichever clutterpy is installed.
    """
    with zipfile.ZipFile(io.BytesIO(git(checkout, "archive", "--format=zip", commit))) as archive:
        archive.extractall(folder, [name for name in archive.namelist() if Path(name).parts[0] not in PRODUCT])
    for name in PRODUCT:
        copy = shutil.copytree if (checkout / name).is_dir() else shutil.copy2
        copy(checkout / name, folder / name)

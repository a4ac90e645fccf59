# SPDX-License-Identifier: GPL-2.0
"""Paths, errors and shared helpers."""
import hashlib
import os
import subprocess
import sys
from pathlib import Path

LAB = Path(__file__).resolve().parent
TOP = LAB.parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pmu-selftests" / "lab"
BUILD = TOP / (os.environ.get("O") or "build") / "lab"


class LabError(Exception):
    """Something that the user can fix. Shown without a traceback."""


def say(text: str) -> None:
    print(f"lab: {text}", file=sys.stderr, flush=True)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def dependency(script: str, *arguments: str) -> Path:
    """Runs a script of utils/deps, and returns the path that it prints."""
    done = subprocess.run([TOP / "utils/deps" / script, *arguments], stdout=subprocess.PIPE,
                          text=True)
    if done.returncode:
        raise LabError(f"{script} failed")
    return Path(done.stdout.strip())


def data_lines(path: Path) -> list[tuple[str, str]]:
    """The lines that are neither blank nor comments, each after its FILE:LINE."""
    return [(f"{path.name}:{number}", line)
            for number, line in enumerate(path.read_text().splitlines(), 1)
            if line.strip() and not line.startswith("#")]

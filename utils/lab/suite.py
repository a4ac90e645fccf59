# SPDX-License-Identifier: GPL-2.0
"""Runs the suite in a guest, from a copy, so that work on the tests can continue meanwhile."""
import copy
import fcntl
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from common import BUILD, TOP, LabError, digest

PARTS = ["Makefile", "run_tests.sh", "known-issues", "pmu", "lib", "tests", "utils/deps",
         "utils/common", "utils/guest", "utils/multicall", "utils/runner", "utils/standalone.mk"]


@dataclass
class Run:
    booted: bool
    # Of each case that ran, in order.
    names: list[str]
    failures: list[str]
    output: str = ""


def suite_files() -> dict[Path, bytes]:
    paths = [path for part in PARTS for path in [TOP / part, *sorted((TOP / part).rglob("*"))]]
    return {path.relative_to(TOP): path.read_bytes() for path in paths if path.is_file()}


def exactly(name: str) -> str:
    """A glob, since a plain name would also match the names that contain it."""
    return f"{name[:-1]}[{name[-1]}]"


class Suite:
    guest = ""

    def __init__(self, patterns: list[str], timeout: int, append: str):
        self.timeout, self.append = timeout, append
        self.directory = BUILD / "suite"
        self.directory.mkdir(parents=True, exist_ok=True)
        self.lock = open(BUILD / "lock", "w")
        try:
            fcntl.flock(self.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise LabError(f"another run uses {BUILD}: wait, or set O= to another directory")
        files = suite_files()
        self._copy(files)
        self.all_cases = self._list([])
        self.cases = self._list(patterns)
        self.identity = digest(files, self.cases, timeout, append)

    def in_guest(self, guest: str) -> "Suite":
        suite = copy.copy(self)
        suite.guest, suite.identity = guest, digest(self.identity, guest)
        return suite

    def _copy(self, files: dict[Path, bytes]) -> None:
        """An unchanged file keeps its mtime, so that it is not rebuilt."""
        for path in [path for part in PARTS for path in (self.directory / part).rglob("*")]:
            if path.is_file() and path.relative_to(self.directory) not in files:
                path.unlink()
        for name, content in files.items():
            path = self.directory / name
            if not path.exists() or path.read_bytes() != content:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
                shutil.copymode(TOP / name, path)

    def _call(self, program: str, arguments: list[str]) -> subprocess.CompletedProcess[str]:
        return subprocess.run([self.directory / program, *arguments], text=True, errors="replace",
                              stdin=subprocess.DEVNULL, capture_output=True,
                              env={**os.environ, "O": "build",
                                   "PMU_SELFTESTS_SOURCE": str(self.directory)})

    def _list(self, patterns: list[str]) -> list[str]:
        done = self._call("run_tests.sh", ["--list", *patterns])
        if done.returncode:
            raise LabError(done.stderr.strip())
        return done.stdout.split()

    def run(self, image: Path, append: str, cases: list[str], options: list[str]) -> Run:
        # Listing the cases has built the runner. One guest, as a survey counts the cases in it.
        done = self._call("build/pmu-selftests",
                          ["--vm", self.guest, "--jobs", "1", "--kernel", str(image),
                           "--append", f"{self.append} {append}", "--timeout", str(self.timeout),
                           *options, *([] if cases == self.all_cases else map(exactly, cases))])
        if done.returncode == 2 and "before it ran anything" in done.stderr:
            return Run(False, [], [])
        results = re.findall(r"^(not )?ok \d+ (\S+)", done.stdout, re.MULTILINE)
        failures = [name for failed, name in results if failed]
        if done.returncode not in (0, 1, 4) or (done.returncode == 1) != bool(failures):
            raise LabError(f"run_tests.sh exited with {done.returncode}\n{done.stderr.strip()}")
        return Run(True, [name for _, name in results], failures, done.stdout)

# SPDX-License-Identifier: GPL-2.0
"""The files of reasons: `survivors` and `unreachable`."""
from fnmatch import fnmatchcase
from pathlib import Path

from common import LabError, data_lines


def read_reasons(path: Path) -> dict[str, str]:
    """Lines of KEY -- REASON."""
    reasons = {}
    for place, line in data_lines(path):
        key, _, reason = line.rpartition(" -- ")
        if not key or not reason.strip():
            raise LabError(f"{place}: expected KEY -- REASON")
        reasons[key.strip()] = reason.strip()
    return reasons


class Unreachable:
    """The functions that nothing in the lab's guests can call."""

    def __init__(self, directory: Path) -> None:
        self.globs = [glob for key in read_reasons(directory / "unreachable")
                      for glob in key.split()]

    def __contains__(self, function: str) -> bool:
        return any(fnmatchcase(function, glob) for glob in self.globs)

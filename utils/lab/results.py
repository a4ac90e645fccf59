# SPDX-License-Identifier: GPL-2.0
"""Every verdict so far, in an append-only file, so that a run can be resumed."""
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from fault import Fault

CAUGHT, SURVIVED, UNREACHED, NO_BOOT = "caught", "survived", "unreached", "no-boot"


@dataclass
class Result:
    fault: str
    # The kernel and the suite.
    setting: str
    verdict: str
    case: str = ""
    # Whether the cases that do not reach the fault ran too.
    whole: bool = False
    guest: str = ""
    # Cases that failed once but not each time: false alarms, or catches by luck.
    doubts: list[str] = field(default_factory=list)


class Results:
    def __init__(self, path: Path):
        self.path = path
        self.history: dict[str, list[Result]] = {}
        for line in path.read_text().splitlines() if path.exists() else []:
            try:
                self._remember(Result(**json.loads(line)))
            except ValueError:
                # A run was killed in the middle of this line.
                continue

    def _remember(self, result: Result) -> None:
        self.history.setdefault(result.fault, []).insert(0, result)

    def add(self, result: Result) -> None:
        self._remember(result)
        with self.path.open("a") as file:
            file.write("\n" + json.dumps(asdict(result)))

    def of(self, fault: Fault) -> list[Result]:
        """The newest first."""
        return self.history.get(fault.identity, [])

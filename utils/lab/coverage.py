# SPDX-License-Identifier: GPL-2.0
"""Which lines of the perf code the suite runs."""
from collections import defaultdict
from itertools import groupby
from pathlib import Path

from common import LabError, dependency, say
from gcov import Line, read_lines
from kernel import FILES, Tree
from memory import run_and_inspect
from notes import Unreachable
from report import share
from suite import Suite

# The total is over these. The other files of FILES are shown beside it.
IN_TOTAL = ("kernel/events/", "drivers/perf/arm_pmu")


def measure(tree: Tree, suite: Suite) -> list[Line]:
    image = dependency("build_kernel.sh", "--copy", str(suite.directory.with_name("gcov")),
                       *tree.fragments)
    say(f"running {len(suite.cases)} cases")
    with run_and_inspect(suite, image, "", suite.cases) as (run, memory):
        lines = list(read_lines(memory, tree.config))
    if run.names != suite.cases:
        raise LabError(f"the guest ran only {len(run.names)} cases")
    for case in run.failures:
        say(f"failed, so it may have run less than it should: {case}")
    # A header's line is in several objects, and a macro's in several functions.
    runs: dict[tuple[str, int], Line] = {}
    for line in sorted(lines, key=lambda line: line.runs):
        file = Path(line.file).resolve()
        name = str(file.relative_to(tree.path)) if file.is_relative_to(tree.path) else ""
        if name in FILES or name.startswith(IN_TOTAL):
            runs[name, line.number] = line._replace(file=name)
    return [runs[key] for key in sorted(runs)]


def print_unreached(tree: Tree, lines: list[Line], with_text: bool) -> None:
    for file, in_file in groupby(lines, lambda line: line.file):
        text = (tree.path / file).read_text().split("\n")
        functions = defaultdict(list)
        for line in in_file:
            functions[line.function].append(line)
        for function, own in functions.items():
            missed = [line.number for line in own if not line.runs]
            if len(missed) == len(own):
                print(f"{file}:{missed[0]} {function}: all {len(own)} lines")
            elif missed and with_text:
                print(f"{file} {function}:")
                print("\n".join(f"  {n:6} {text[n - 1].strip()}" for n in missed))
            elif missed:
                print(f"{file} {function}: {' '.join(map(str, missed))}")


def print_coverage(tree: Tree, suite: Suite, with_text: bool) -> None:
    def covered(lines: list[Line], prefixes: tuple[str, ...]) -> str:
        own = [line for line in lines if line.file.startswith(prefixes)]
        return share(sum(line.runs > 0 for line in own), len(own))

    unreachable = Unreachable()
    lines = measure(tree, suite)
    mislisted = {line.function for line in lines if line.runs and line.function in unreachable}
    for function in sorted(mislisted):
        say(f"{function}() is listed as unreachable, but ran")
    can_run = [line for line in lines
               if line.function in mislisted or line.function not in unreachable]
    print_unreached(tree, can_run, with_text)
    print(f"\n{'':38}{'all lines':24}of functions that can run")
    for file in sorted({line.file for line in lines}):
        print(f"{file:38}{covered(lines, (file,)):24}{covered(can_run, (file,))}")
    print(f"{'kernel/events and the Arm PMU driver':38}{covered(lines, IN_TOTAL):24}"
          f"{covered(can_run, IN_TOTAL)}")

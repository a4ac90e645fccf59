# SPDX-License-Identifier: GPL-2.0
"""Which lines of the perf code the suite runs."""
from collections import defaultdict
from itertools import groupby
from pathlib import Path

from common import LabError, say
from gcov import Line, read_lines
from kernel import Tree
from memory import run_and_inspect
from notes import Unreachable
from report import share
from suite import Suite


def run_suite(tree: Tree, suite: Suite, image: Path) -> list[Line]:
    say(f"running {len(suite.cases)} cases in {suite.guest}")
    with run_and_inspect(suite, image, "", suite.cases) as (run, memory):
        lines = list(read_lines(memory, tree.config, tree.target.gcov))
    if run.names != suite.cases:
        raise LabError(f"the guest ran only {len(run.names)} cases")
    for case in run.failures:
        say(f"failed, so it may have run less than it should: {case}")
    return lines


def measure(tree: Tree, suites: list[Suite]) -> list[Line]:
    image = tree.build_kernel("--copy", str(suites[0].directory.with_name("gcov")))
    lines = [line for suite in suites for line in run_suite(tree, suite, image)]
    # A header's line is in several objects, and a macro's in several functions.
    runs: dict[tuple[str, int], Line] = {}
    for line in sorted(lines, key=lambda line: line.runs):
        file = Path(line.file).resolve()
        name = str(file.relative_to(tree.path)) if file.is_relative_to(tree.path) else ""
        if name in tree.target.files or name.startswith(tree.target.in_total):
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


def print_coverage(tree: Tree, suites: list[Suite], with_text: bool) -> None:
    def covered(lines: list[Line], prefixes: tuple[str, ...]) -> str:
        own = [line for line in lines if line.file.startswith(prefixes)]
        return share(sum(line.runs > 0 for line in own), len(own))

    unreachable = Unreachable(tree.target.directory)
    lines = measure(tree, suites)
    mislisted = {line.function for line in lines if line.runs and line.function in unreachable}
    for function in sorted(mislisted):
        say(f"{function}() is listed as unreachable, but ran")
    can_run = [line for line in lines
               if line.function in mislisted or line.function not in unreachable]
    print_unreached(tree, can_run, with_text)
    print(f"\n{'':38}{'all lines':24}of functions that can run")
    for file in sorted({line.file for line in lines}):
        print(f"{file:38}{covered(lines, (file,)):24}{covered(can_run, (file,))}")
    total = tree.target.in_total
    print(f"{'total':38}{covered(lines, total):24}{covered(can_run, total)}")

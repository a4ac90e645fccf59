# SPDX-License-Identifier: GPL-2.0
"""The lab's command line."""
import argparse
import os

from target import TARGETS


def number(text: str) -> int:
    if not text.isdigit():
        raise argparse.ArgumentTypeError(f"'{text}' is not a number")
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Scores the suite on kernels with faults. See docs/fault-lab.md.")
    add = parser.add_argument
    add("command", choices=["run", "list", "build", "table", "coverage"],
        help="score the faults, print them, print their kernel's path, write the table of "
             "real fixes, or measure line coverage")
    add("patterns", nargs="*", metavar="PATTERN",
        help="only faults with this substring or glob as name, category or function")
    add("--target", choices=TARGETS, default="core", help="the code with the faults (default core)")
    add("--guest", action="append", metavar="NAME", help="instead of all of the target's guests")
    add("--seed", type=number, default=1, help="the sample of mutations (default 1)")
    add("--count", type=number, help="its size (default: 200, or all that the seed has)")
    add("--fragment", action="append", default=[], metavar="NAME",
        help="also build the kernel with utils/deps/configs/NAME.config")
    add("--append", default="", metavar="ARGS", help="more for the kernel's command line")
    add("--cases", action="append", default=[], metavar="PATTERN", help="only these cases")
    add("--timeout", type=number, default=5, metavar="SECONDS", help="for a case (default 5)")
    add("-j", "--jobs", type=number, default=len(os.sched_getaffinity(0)), help="guests at once")
    add("--every", type=number, default=1, metavar="N", help="only every Nth selected fault")
    add("--only-survivors", action="store_true",
        help="keep the catches of earlier suites, and run only the rest")
    add("--whole", action="store_true",
        help="run the whole suite on each fault, not just the cases that reach it")
    add("--skip-failing", action="store_true", help="leave out cases that fail without a fault")
    add("--lines", action="store_true", help="coverage: print the text of unreached lines")
    options = parser.parse_intermixed_args()
    if not options.jobs or not options.every or not options.timeout:
        parser.error("--jobs, --every and --timeout are at least 1")
    options.guest = options.guest or TARGETS[options.target].guests
    return options

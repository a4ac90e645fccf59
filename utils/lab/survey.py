# SPDX-License-Identifier: GPL-2.0
"""Two boots without a fault: does the suite pass, and which cases reach which fault?"""
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

from common import LabError, say
from fault import Fault
from kernel import SURVEY_STEPS
from memory import run_and_inspect
from suite import Suite


@dataclass
class Survey:
    # The cases that pass together without a fault, and those that had to be left out.
    cases: list[str]
    failing: list[str]
    # For each fault, a bit for each of the suite's cases.
    reach: dict[str, int]


def find_reach(suite: Suite, image: Path, faults: list[Fault]) -> dict[str, int]:
    count = len(suite.cases)
    row_size = (len(faults) + 63) // 64 * 8
    if count >= SURVEY_STEPS:
        raise LabError("the suite has outgrown SURVEY_STEPS")
    with run_and_inspect(suite, image, "lab_survey", suite.cases) as (run, memory):
        steps, = memory.unpack("<I", memory.symbols["lab_step"])
        table = memory.read(memory.symbols["lab_reached"], (count + 1) * row_size)
    # A KVM host sees no case end, so all that its guest reaches counts as the boot's.
    if run.names != suite.cases or steps not in (0, count + 1):
        raise LabError(f"the survey saw {steps - 1} of {count} cases end; did the guest die? "
                       f"Failed: {' '.join(run.failures) or 'none'}")
    boot, *rows = (int.from_bytes(table[at:at + row_size], "little")
                   for at in range(0, len(table), row_size))
    # What goes wrong during the boot may show in any case.
    return {fault.name: sum(((row | boot) >> number & 1) << i for i, row in enumerate(rows))
            for number, fault in enumerate(faults)}


def find_passing(suite: Suite, image: Path, skip_failing: bool) -> list[str]:
    cases = suite.cases
    while cases:
        run = suite.run(image, "", cases, [])
        if not run.booted:
            raise LabError(f"{image} does not boot")
        if not run.failures:
            return cases
        if not skip_failing:
            image.with_name("clean.tap").write_text(run.output)
            raise LabError("\n  ".join([f"these fail without a fault ({image.parent}/clean.tap); "
                                        "fix them, or use --skip-failing:", *run.failures]))
        cases = [case for case in cases if case not in run.failures]
    raise LabError("no case passes without a fault")


def take_survey(suite: Suite, image: Path, faults: list[Fault], skip_failing: bool) -> Survey:
    path = image.with_name(f"survey-{suite.identity}.json")
    if path.exists():
        survey = Survey(**json.loads(path.read_text()))
        if skip_failing or not survey.failing:
            return survey
    say(f"running {len(suite.cases)} cases without a fault, in {suite.guest}")
    with ThreadPoolExecutor() as pool:
        reach = pool.submit(find_reach, suite, image, faults)
        cases = find_passing(suite, image, skip_failing)
    survey = Survey(cases, sorted(set(suite.cases) - set(cases)), reach.result())
    path.with_suffix(".new").write_text(json.dumps(asdict(survey)))
    path.with_suffix(".new").rename(path)
    return survey

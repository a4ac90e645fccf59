# SPDX-License-Identifier: GPL-2.0
"""Decides whether the suite catches a fault, in as little guest time as it can."""
from dataclasses import replace
from pathlib import Path

from fault import Fault
from results import CAUGHT, NO_BOOT, SURVIVED, UNREACHED, Result, Results
from suite import Run, Suite
from survey import Survey

# Microseconds. Neither is near a whole number of ticks.
SHIFTS = (370, 1630)


class Judge:
    def __init__(self, suite: Suite, image: Path, survey: Survey, whole: bool, logs: Path):
        self.suite, self.image, self.survey, self.whole = suite, image, survey, whole
        self.logs = logs
        self.setting = f"{image.parent.name}-{suite.identity}"
        self.passing: dict[tuple[str, ...], bool] = {}

    def reaching(self, fault: Fault) -> list[str]:
        bits, failing = self.survey.reach[fault.name], set(self.survey.failing)
        return [case for i, case in enumerate(self.suite.cases)
                if bits >> i & 1 and case not in failing]

    def _run(self, fault: Fault | None, cases: list[str], shift: int = 0) -> Run:
        append = f"lab_shift={shift}" + (f" lab_fault={fault.name}" if fault else "")
        return self.suite.run(self.image, append, cases, ["--fail-fast"])

    def _passes_without_fault(self, cases: list[str]) -> bool:
        """Only the whole suite is known to pass without a fault."""
        if tuple(cases) not in self.passing:
            self.passing[tuple(cases)] = not self._run(None, cases).failures
        return self.passing[tuple(cases)]

    def _catches(self, fault: Fault, cases: list[str]) -> bool:
        """Even a harmless fault moves the guest's timing, so one failure proves nothing."""
        return all(self._run(fault, cases, shift).failures for shift in SHIFTS) and \
            self._passes_without_fault(cases)

    def _result(self, fault: Fault, verdict: str, case: str = "") -> Result:
        return Result(fault.identity, self.setting, verdict, case, guest=self.suite.guest)

    def _search(self, fault: Fault, cases: list[str]) -> Result:
        result = self._result(fault, SURVIVED)
        result.whole = cases == self.survey.cases
        while cases:
            run = self._run(fault, cases)
            if not run.failures:
                result.verdict = SURVIVED if run.booted else NO_BOOT
                break
            case = run.failures[0]
            self.logs.mkdir(parents=True, exist_ok=True)
            (self.logs / f"{fault.name}.tap").write_text(run.output)
            # The failure may depend on state that earlier cases corrupted.
            so_far = cases[:cases.index(case) + 1]
            if self._catches(fault, [case]) or len(so_far) > 1 and self._catches(fault, so_far):
                result.verdict, result.case = CAUGHT, case
                break
            result.doubts.append(case)
            cases = cases[len(so_far):]
        return result

    def try_fault(self, fault: Fault, earlier: list[Result]) -> Result:
        cases = self.reaching(fault)
        if not cases:
            return self._result(fault, UNREACHED)
        if self.whole:
            return self._search(fault, self.survey.cases)
        hint = next((result.case for result in earlier if result.case in cases), None)
        if hint and self._catches(fault, [hint]):
            return self._result(fault, CAUGHT, hint)
        return self._search(fault, cases)

    def is_current(self, result: Result) -> bool:
        """Whether an earlier result needs no new run."""
        return result.setting == self.setting and \
            (result.whole or not self.whole or result.verdict == UNREACHED)


def try_guests(judges: list[Judge], fault: Fault, results: Results) -> Result:
    """Tries one guest after another, until one catches the fault. Its last catcher goes first."""
    earlier = list(results.of(fault))
    catcher = next((result.guest for result in earlier if result.verdict == CAUGHT), None)
    found = []
    for judge in sorted(judges, key=lambda judge: judge.suite.guest != catcher):
        result = next(filter(judge.is_current, earlier), None)
        if not result:
            result = judge.try_fault(fault, earlier)
            results.add(result)
        found.append(result)
        if result.verdict in (CAUGHT, NO_BOOT):
            break
    best = min(found, key=lambda r: (CAUGHT, NO_BOOT, SURVIVED, UNREACHED).index(r.verdict))
    return replace(best, doubts=[case for result in found for case in result.doubts])

# SPDX-License-Identifier: GPL-2.0
"""Runs the suite on each fault that has no current result."""
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from common import BUILD, CACHE, say
from fault import Fault
from judge import Judge
from report import Scored, print_flaky, print_scores, print_survivors, print_verdict
from results import CAUGHT, SURVIVED, UNREACHED, Result, Results
from suite import Suite
from survey import take_survey


def kept_result(judge: Judge, earlier: list[Result], settled: bool) -> Result | None:
    """settled: whether the last verdict is kept although the suite has changed since."""
    return next(filter(judge.is_current, earlier), earlier[0] if settled else None)


def score_faults(image: Path, faults: list[Fault], selected: list[Fault], reasons: dict[str, str],
                 options: Namespace) -> bool:
    """Returns whether each fault that boots is caught or explained."""
    suite = Suite(options.cases, options.timeout, options.append)
    survey = take_survey(suite, image, faults, options.skip_failing)
    for case in survey.failing:
        say(f"left out, as it fails without a fault: {case}")
    judge = Judge(suite, image, survey, options.whole, BUILD / "logs")
    results = Results(CACHE / "results")
    scored: Scored = []
    pool = ThreadPoolExecutor(options.jobs)
    pending = {}

    def conclude(fault: Fault, result: Result) -> None:
        scored.append((fault, result))
        print_verdict(fault, result, "" if result.setting == judge.setting else " (earlier)")

    try:
        # Those with the fewest cases first.
        for fault in sorted(selected, key=lambda fault: survey.reach[fault.name].bit_count()):
            earlier = results.of(fault)
            settled = bool(options.only_survivors and earlier) and \
                (earlier[0].verdict == CAUGHT or fault.key in reasons)
            if result := kept_result(judge, earlier, settled):
                conclude(fault, result)
            else:
                pending[pool.submit(judge.try_fault, fault, earlier)] = fault
        for future in as_completed(pending):
            results.add(future.result())
            conclude(pending[future], future.result())
    finally:
        pool.shutdown(cancel_futures=True)

    print_survivors(scored, reasons, judge.reaching)
    print_flaky(scored)
    print_scores(scored, reasons)
    if old := sum(result.setting != judge.setting for _, result in scored):
        print(f"{old} of these verdicts are from an earlier suite or kernel")
    print(f"one fault: ./run_tests.sh --vm arm64 --kernel {image} --append lab_fault=NAME")
    return not any(result.verdict in (SURVIVED, UNREACHED) and fault.key not in reasons
                   for fault, result in scored)

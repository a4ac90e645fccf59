# SPDX-License-Identifier: GPL-2.0
"""Runs the suite on each fault that has no current result."""
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from common import BUILD, CACHE, say
from fault import Fault
from judge import Judge, try_guests
from report import Scored, print_flaky, print_scores, print_survivors, print_verdict
from results import CAUGHT, SURVIVED, UNREACHED, Result, Results
from suite import Suite
from survey import take_survey


def make_judge(suite: Suite, image: Path, faults: list[Fault], options: Namespace) -> Judge:
    survey = take_survey(suite, image, faults, options.skip_failing)
    for case in survey.failing:
        say(f"left out, as it fails without a fault: {case}")
    return Judge(suite, image, survey, options.whole, BUILD / "logs")


def score_faults(image: Path, faults: list[Fault], selected: list[Fault], reasons: dict[str, str],
                 options: Namespace) -> bool:
    """Returns whether each fault that boots is caught or explained."""
    suite = Suite(options.cases, options.timeout, options.append)
    judges = [make_judge(suite.in_guest(guest), image, faults, options) for guest in options.guest]
    settings = [judge.setting for judge in judges]
    results = Results(CACHE / "results")
    scored: Scored = []
    pool = ThreadPoolExecutor(options.jobs)
    pending = {}

    def reaching(fault: Fault) -> list[str]:
        return sorted({case for judge in judges for case in judge.reaching(fault)})

    def conclude(fault: Fault, result: Result) -> None:
        scored.append((fault, result))
        note = f" in {result.guest}" if result.case and len(judges) > 1 else ""
        print_verdict(fault, result, note if result.setting in settings else f"{note} (earlier)")

    try:
        # Those with the fewest cases first.
        for fault in sorted(selected, key=lambda fault: len(reaching(fault))):
            earlier = results.of(fault)
            if options.only_survivors and earlier and \
                    (earlier[0].verdict == CAUGHT or fault.key in reasons):
                conclude(fault, earlier[0])
            else:
                pending[pool.submit(try_guests, judges, fault, results)] = fault
        for future in as_completed(pending):
            conclude(pending[future], future.result())
    finally:
        pool.shutdown(cancel_futures=True)

    print_survivors(scored, reasons, reaching)
    print_flaky(scored)
    print_scores(scored, reasons)
    if old := sum(result.setting not in settings for _, result in scored):
        print(f"{old} of these verdicts are from an earlier suite or kernel")
    print(f"one fault: ./run_tests.sh --vm {options.guest[0]} --kernel {image} "
          "--append lab_fault=NAME")
    return not any(result.verdict in (SURVIVED, UNREACHED) and fault.key not in reasons
                   for fault, result in scored)

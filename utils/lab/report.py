# SPDX-License-Identifier: GPL-2.0
"""Prints verdicts and scores."""
from collections import Counter, defaultdict
from collections.abc import Callable
from textwrap import shorten

from fault import Fault
from mutate import MUTATION
from results import CAUGHT, NO_BOOT, SURVIVED, UNREACHED, Result

Scored = list[tuple[Fault, Result]]


def share(part: int, whole: int) -> str:
    return f"{part} of {whole}" + (f" ({100 * part / whole:.1f}%)" if whole else "")


def print_fault(fault: Fault) -> None:
    print(f"{fault.name}: {fault.key if fault.category == MUTATION else fault.description}")
    for edit in fault.edits:
        if fault.category == MUTATION:
            print(f"    {edit.place}")
            continue
        print(f"    {edit.place}: {edit.operation} {shorten(edit.text, 70)}" +
              (f" => {edit.code}" if edit.code else "") +
              (f" when {edit.condition}" if edit.condition else ""))
    if fault.undoes:
        print(f"    undoes {fault.undoes}")


def print_verdict(fault: Fault, result: Result, note: str) -> None:
    print(f"{result.verdict:9} {fault.name:32} {result.case}{note}".rstrip(), flush=True)


def print_survivors(scored: Scored, reasons: dict[str, str],
                    reaching: Callable[[Fault], list[str]]) -> None:
    for verdict, title in ((SURVIVED, "Reached, but not noticed"),
                           (UNREACHED, "Reached by no case")):
        faults = [fault for fault, result in scored
                  if result.verdict == verdict and fault.key not in reasons]
        if faults:
            print(f"\n{title}:")
        for fault in sorted(faults, key=lambda fault: (fault.edits[0].function.source.path,
                                                       fault.edits[0].span)):
            print_fault(fault)
            if cases := reaching(fault):
                binaries = Counter(case.split(":")[0] for case in cases).most_common(4)
                print(f"    reached by {len(cases)} cases, most in " +
                      ", ".join(binary for binary, _ in binaries))
    for fault, result in scored:
        if result.verdict == CAUGHT and fault.key in reasons:
            print(f"\nListed as invisible, but caught by {result.case}: {fault.key}")


def print_flaky(scored: Scored) -> None:
    faults = defaultdict(list)
    for fault, result in scored:
        for case in result.doubts:
            faults[case].append(fault.name)
    if faults:
        print("\nFailed, but not at each timing, so not counted:")
    for case, names in sorted(faults.items()):
        print(f"{case}: {len(names)} times, under {' '.join(names[:4])}")


def score(scored: Scored, reasons: dict[str, str]) -> str:
    """A kernel that does not boot is in neither share."""
    counts = Counter(result.verdict for _, result in scored)
    booted = len(scored) - counts[NO_BOOT]
    invisible = sum(result.verdict in (SURVIVED, UNREACHED) and fault.key in reasons
                    for fault, result in scored)
    return (f"caught {share(counts[CAUGHT], booted)}, "
            f"visible {share(counts[CAUGHT], booted - invisible)}; " +
            ", ".join(f"{counts[verdict]} {verdict}" for verdict in (SURVIVED, UNREACHED, NO_BOOT)))


def print_scores(scored: Scored, reasons: dict[str, str]) -> None:
    print()
    for title, mutated in (("written", False), ("mutations", True)):
        if part := [pair for pair in scored if (pair[0].category == MUTATION) == mutated]:
            print(f"{title}: {score(part, reasons)}")

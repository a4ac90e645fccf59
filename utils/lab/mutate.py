# SPDX-License-Identifier: GPL-2.0
"""Mechanical mutations, and seeded samples of them."""
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from common import LabError, digest
from fault import Edit, Fault
from syntax import Function, Source, Span, Statement

# Each mutation belongs to one seed, so samples are disjoint whatever their sizes.
SEEDS = 12
DEFAULT_COUNT = 200
MUTATION = "mutation"
# Locks, barriers, hints and messages: without one, a guest hangs at once or nothing changes.
INERT = re.compile(r"\w*(_lock|_unlock)(_\w+)?|lockdep_\w+|\w*assert\w*|ASSERT_\w+|WARN\w*"
                   r"|preempt_\w+|local_irq_\w+|pagefault_\w+|percpu_(up|down)_\w+|up_read"
                   r"|\w*BUG_ON|barrier|smp_[rw]?mb|isb|cond_resched|pr_\w+|\w*printk\w*")
BOUNDARIES = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
LOOSER_THAN_COMPARISON = {"(", ")", "[", "]", "{", "}", ";", ",", "?", ":", "&&", "||", "==", "!=",
                          "=", "+=", "-=", "|=", "&=", "&", "|", "^", "return"}


def comparison_around(source: Source, operator: int) -> Span:
    first = last = operator
    while source.words[first - 1] in ")]" or source.words[first - 1] not in LOOSER_THAN_COMPARISON:
        first = source.partner.get(first - 1, first - 1)
    while source.words[last + 1] in "([" or source.words[last + 1] not in LOOSER_THAN_COMPARISON:
        last = source.partner.get(last + 1, last + 1)
    return Span(first, last + 1)


def off_by_ones(function: Function, span: Span) -> Iterator[tuple[str, Edit]]:
    source = function.source
    for i in range(*span):
        word = source.words[i]
        if word in BOUNDARIES:
            whole = comparison_around(source, i)
            code = (f"{source.quote(Span(whole.first, i))} {BOUNDARIES[word]} "
                    f"{source.quote(Span(i + 1, whole.end))}")
            yield f"boundary {source.quote(whole)}", Edit(function, whole, "replace", code)
        elif word in ("+=", "-=") and source.words[span.end - 1] == ";":
            yield (f"add-one {source.quote(span)}",
                   Edit(function, Span(i + 1, span.end - 1), "add-one"))
        elif word in ("+", "-") and source.words[i + 1].isdigit() and \
                source.words[i - 1][-1] not in "=(,<>?:" and source.words[i - 1] != "return":
            yield (f"add-one to {source.words[i + 1]} in {source.quote(span)}",
                   Edit(function, Span(i + 1, i + 2), "add-one"))


def mutations_of(function: Function, statement: Statement) -> Iterator[tuple[str, Edit]]:
    source = function.source
    own = statement.head or statement.span
    if INERT.fullmatch(source.words[own.first + (source.words[own.first] == "!")]):
        return
    if statement.kind == "if":
        yield f"negate {source.quote(own)}", Edit(function, own, "negate")
    elif statement.kind == "expression":
        yield f"drop {source.quote(own)}", Edit(function, own, "drop")
    yield from off_by_ones(function, own)


def all_mutations(functions: Iterable[Function]) -> list[Fault]:
    faults = []
    seen: Counter[str] = Counter()
    for function in functions:
        for statement in function.statements:
            for text, edit in mutations_of(function, statement):
                key = f"{function.name} {text.rstrip(';')}"
                seen[key] += 1
                key += f" #{seen[key]}" if seen[key] > 1 else ""
                faults.append(Fault(f"m-{digest(key)[:8]}", key, key.split(" ", 1)[1], MUTATION,
                                    [edit]))
    return faults


def sample(mutations: list[Fault], seed: int, count: int | None) -> list[Fault]:
    """Goes by the hash in the name, so other changes to the source leave a sample alone."""
    if not 1 <= seed <= SEEDS:
        raise LabError(f"the seed is from 1 to {SEEDS}")
    share = [fault for fault in mutations if int(fault.name[2:], 16) % SEEDS == seed - 1]
    if count is None:
        count = DEFAULT_COUNT
    elif count > len(share):
        raise LabError(f"seed {seed} has only {len(share)} mutations")
    return sorted(share, key=lambda fault: fault.name)[:count]

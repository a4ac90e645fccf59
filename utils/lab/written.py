# SPDX-License-Identifier: GPL-2.0
"""Reads faults/*/*.faults. docs/fault-lab.md has the format."""
import re
from pathlib import Path

from common import LabError, data_lines
from fault import Edit, Fault
from syntax import Function, Span
from tokens import words

HEADING = re.compile(r"([a-z0-9-]+): (.+)")
EDIT = re.compile(r"\s+(?P<function>\w+) (?P<operation>drop|instead|before|after|replace) "
                  r"(?P<anchor>.+?)(?: #(?P<nth>[1-9]\d*))?(?: => (?P<code>.+?))?"
                  r"(?: when (?P<condition>.+))?")


def locate(function: Function, anchor: str, whole: bool, nth: int) -> Span:
    """The expression that is the anchor, or else the statement that begins with it."""
    wanted = words(anchor)
    if whole:
        spans = [Span(i, i + len(wanted)) for i in range(*function.body)]
    else:
        spans = [statement.span for statement in function.statements]
    spans = [span for span in spans
             if function.source.words[span.first:span.first + len(wanted)] == wanted]
    if len(spans) < max(nth, 1):
        raise LabError(f"'{anchor}'{f' #{nth}' if nth else ''} is not in {function.name}()")
    if len(spans) > 1 and not nth:
        raise LabError(f"'{anchor}' is in {function.name}() {len(spans)} times: add #N")
    return spans[max(nth, 1) - 1]


def parse_edit(line: str, functions: dict[str, Function]) -> Edit:
    match = EDIT.fullmatch(line)
    if not match or (match["operation"] == "drop") == bool(match["code"]):
        raise LabError("expected FUNCTION OPERATION ANCHOR [#N] [=> CODE] [when CONDITION]")
    function = functions.get(match["function"])
    if not function:
        raise LabError(f"the lab's kernel has no {match['function']}()")
    span = locate(function, match["anchor"], match["operation"] == "replace",
                  int(match["nth"] or 0))
    return Edit(function, span, match["operation"], match["code"] or "", match["condition"] or "")


def read_faults(paths: list[Path], functions: dict[str, Function]) -> list[Fault]:
    faults: dict[str, Fault] = {}
    errors = []
    for path in paths:
        fault = None
        for place, line in data_lines(path):
            try:
                if heading := HEADING.fullmatch(line):
                    name = heading[1]
                    if name in faults:
                        raise LabError(f"there is another {name}")
                    fault = faults[name] = Fault(name, name, heading[2], path.stem)
                elif not fault:
                    raise LabError("expected NAME: DESCRIPTION")
                elif line.split()[0] == "undoes":
                    fault.undoes = line.strip().removeprefix("undoes ")
                else:
                    fault.edits.append(parse_edit(line, functions))
            except LabError as error:
                errors.append(f"{place}: {error}")
    errors = errors or [f"{name} changes nothing" for name in faults if not faults[name].edits]
    if errors:
        raise LabError("\n".join(errors))
    return list(faults.values())

# SPDX-License-Identifier: GPL-2.0
"""A fault, and how many of them go into one source file."""
from dataclasses import dataclass, field

from common import digest
from syntax import Function, Source, Span

# The text that goes before and after the original. Nothing is removed, so faults compose, and
# no line is added, so the kernel's warnings name the original lines.
WRAPPERS = {
    "drop": ("{{ if (!{on}) {{ ", " }} }}"),
    "instead": ("{{ if ({on}) {{ {code}; }} else {{ ", " }} }}"),
    "before": ("{{ if ({on}) {{ {code}; }} ", " }}"),
    "after": ("{{ ", " if ({on}) {{ {code}; }} }}"),
    "replace": ("({on} ? ({code}) : (", "))"),
    "negate": ("({on} != !!(", "))"),
    "add-one": ("((", ") + {on})"),
}


@dataclass
class Edit:
    function: Function
    span: Span
    operation: str
    code: str = ""
    condition: str = ""

    @property
    def place(self) -> str:
        source = self.function.source
        return f"{source.path}:{source.line(self.span.first)} {self.function.name}"

    @property
    def text(self) -> str:
        return self.function.source.quote(self.span)


@dataclass
class Fault:
    # For the kernel's command line.
    name: str
    # For the survivors file: a written fault's name, or a mutation's description.
    key: str
    description: str
    category: str
    edits: list[Edit] = field(default_factory=list)
    undoes: str = ""

    @property
    def identity(self) -> str:
        """Changes when the fault does, so that its old results are dropped."""
        return digest(self.name, [(edit.function.name, edit.text, edit.operation, edit.code,
                                   edit.condition) for edit in self.edits])


def inject(source: Source, faults: list[Fault]) -> str:
    """The source's text with each fault behind its switch."""
    insertions = []
    for number, fault in enumerate(faults):
        for index, edit in enumerate(fault.edits):
            if edit.function.source is not source:
                continue
            start = source.tokens[edit.span.first].start
            end = source.tokens[edit.span.end - 1].end
            on = f"lab_on({number}, {edit.condition or 1})"
            opening, closing = (text.format(on=on, code=edit.code)
                                for text in WRAPPERS[edit.operation])
            # At one place, wrappers close before others open, and nest by their length.
            insertions.append(((start, 1, -end, number, index), opening))
            insertions.append(((end, 0, -start, -number, -index), closing))
    pieces, done = ["#include <linux/lab.h>\n#line 1\n"], 0
    for (position, *_), text in sorted(insertions):
        pieces += [source.text[done:position], text]
        done = position
    return "".join(pieces) + source.text[done:]

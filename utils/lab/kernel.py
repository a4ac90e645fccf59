# SPDX-License-Identifier: GPL-2.0
"""The code under test, and the kernel with the faults in it."""
import re
import tempfile
from pathlib import Path

from common import CACHE, LAB, LabError, dependency, digest, say
from fault import Fault, inject
from syntax import Source
from target import Target

# The release that the faults are anchored in.
SERIES = "7.3"
# The maximum number of cases that a survey can tell apart.
SURVEY_STEPS = 16384


class Tree:
    def __init__(self, target: Target, fragments: list[str]):
        self.target, self.fragments = target, [*target.fragments, *fragments]
        self.path = dependency("kernel_tree.sh", SERIES)
        self.config = self.build_kernel("--configure").read_text()
        defined = set(re.findall(r"^(CONFIG_\w+)=", self.config, re.MULTILINE))
        self.sources = [Source(name, (self.path / name).read_text(), defined)
                        for name in (*target.files, *target.written_only)]
        self.functions = {function.name: function
                          for source in self.sources for function in source.functions}

    def build_kernel(self, *options: str) -> Path:
        return dependency("build_kernel.sh", "--linux", SERIES, *options, *self.fragments)

    def _switch(self, faults: list[Fault]) -> str:
        """write() is where the survey sees a case end, so the switch lives beside it."""
        original = (self.path / "fs/read_write.c").read_text()
        text, hooks = re.subn(r"(\nssize_t ksys_write\(.*\n\{)", r"\1 lab_see_write(fd, buf);",
                              original)
        if hooks != 1:
            raise LabError("fs/read_write.c has no ksys_write()")
        names = ", ".join(f'"{fault.name}"' for fault in faults)
        switch = (LAB / "switch.c.in").read_text()
        return (switch.replace("@NAMES@", names).replace("@STEPS@", str(SURVEY_STEPS)) +
                "#line 1\n" + text)

    def build(self, faults: list[Fault]) -> Path:
        """Returns the image. Its directory is named by a hash of all that went into it."""
        files = {source.path: inject(source, faults) for source in self.sources}
        files["include/linux/lab.h"] = (LAB / "lab.h.in").read_text()
        files["fs/read_write.c"] = self._switch(faults)
        directory = CACHE / "kernels" / digest(self.config, files)
        if not directory.exists():
            say(f"building a kernel with {len(faults)} faults")
            directory.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=directory.parent) as scratch:
                for name, text in files.items():
                    path = Path(scratch, "overlay", name)
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_text(text)
                self.build_kernel("--overlay", f"{scratch}/overlay", "--copy", f"{scratch}/kernel")
                # A concurrent run may have finished first.
                if not directory.exists():
                    Path(scratch, "kernel").rename(directory)
        return next(directory.glob("*Image"))

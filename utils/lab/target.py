# SPDX-License-Identifier: GPL-2.0
"""The parts of the kernel that the lab can put faults into."""
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from common import LAB


class Target(NamedTuple):
    name: str
    # For build_kernel.sh.
    fragments: list[str]
    # A fault is tried in each, until one catches it.
    guests: list[str]
    files: list[str]
    # The coverage's total is over the files with these prefixes.
    in_total: tuple[str, ...]
    gcov: str = "aarch64-linux-gnu-gcov"
    # More files, which get written faults but no mutations.
    written_only: Sequence[str] = ()

    @property
    def directory(self) -> Path:
        """Has the written faults, `survivors` and `unreachable`."""
        return LAB / "faults" / self.name


CORE_FILES = ["kernel/events/core.c", "kernel/events/ring_buffer.c",
              "kernel/events/hw_breakpoint.c", "kernel/events/callchain.c",
              "drivers/perf/arm_pmu.c", "drivers/perf/arm_pmuv3.c",
              "arch/arm64/kernel/hw_breakpoint.c", "arch/arm64/kernel/perf_regs.c",
              "arch/arm64/kernel/perf_callchain.c"]
CORE_TOTAL = ("kernel/events/", "drivers/perf/arm_pmu")
TRACING_FILES = ["kernel/events/uprobes.c"] + [
    f"kernel/trace/{name}.c" for name in
    ("trace_event_perf", "trace_events_filter", "trace_kprobe", "trace_uprobe", "bpf_trace")]
X86_FILES = [f"arch/x86/events/{name}.c"
             for name in ("core", "intel/core", "intel/ds", "intel/lbr", "amd/core")]
GENERIC_FILES = [f"kernel/events/{name}.c"
                 for name in ("core", "callchain", "uprobes", "ring_buffer")]
TARGETS = {target.name: target for target in (
    Target("core", ["arm64", "lab", "fixes"], ["arm64"], CORE_FILES, CORE_TOTAL,
           written_only=TRACING_FILES),
    Target("x86", ["x86_64", "lab", "fixes", "ia32"],
           ["skylake", "zen4", "sapphire-rapids", "alder-lake", "zen2"],
           X86_FILES, tuple(X86_FILES), "x86_64-linux-gnu-gcov",
           written_only=GENERIC_FILES),
    Target("kvm", ["arm64", "lab", "fixes", "kvm"], ["arm64-vhe", "arm64-kvm"],
           ["arch/arm64/kvm/pmu-emul.c", "arch/arm64/kvm/pmu.c"], ("arch/arm64/kvm/pmu",),
           written_only=["arch/arm64/kvm/sys_regs.c"]))}

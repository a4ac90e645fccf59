# SPDX-License-Identifier: GPL-2.0
# Counters everywhere would slow the guest down for nothing.
kernel/events/%.o drivers/perf/%.o: GCOV_PROFILE := y
$(addprefix arch/arm64/kernel/,hw_breakpoint.o perf_regs.o perf_callchain.o): GCOV_PROFILE := y
arch/x86/events/%.o $(addprefix arch/arm64/kvm/,pmu.o pmu-emul.o): GCOV_PROFILE := y

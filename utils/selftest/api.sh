# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# needs: g++ cpio libpfm4-dev qemu-system-arm gcc-aarch64-linux-gnu libc6-dev-arm64-cross
# The library as its users meet it: the examples, C++, and the static tool on a machine with a PMU.
. utils/selftest/lib/check.sh || exit

build_plain examples

examples_are_short() {
	for example in examples/*.c; do
		[ "$(wc -l <"$example")" -lt 30 ] || fail "$example has 30 lines or more"
	done
}

benchmark_runs_here() {
	exits 0 "$plain/examples/benchmark"
	prints '^task-clock(:u)? [1-9][0-9]* ns$'
	prints '^page-faults(:u)? [1-9][0-9]* $'
}

headers_serve_cplusplus() {
	for header in pmu/*.h; do
		[ "$header" = pmu/internal.h ] || echo "#include <$header>"
	done >"$tmp/use.cc"
	cat examples/benchmark.c >>"$tmp/use.cc"
	exits 0 g++ -std=c++11 -Wall -Wextra -Werror -I. "$tmp/use.cc" "$plain/libpmu.a" -lpfm -pthread \
		-o "$tmp/use"
	exits 0 "$tmp/use" faults:u
	prints '^faults:u [1-9]'
}

many=instructions:u
for _ in 2 3 4 5 6 7 8 9 10 11 12; do
	many=$many,instructions:u
done

# One boot serves the rest. The emulated PMU has six counters, and one more for cycles.
# With a second CPU, a counter would also count that vCPU's time slices.
# Newer kernels have the defect child_time, which makes a scaled count too low.
KERNEL=$(utils/deps/guest_kernel.sh arm64 6.12) QEMU_ARGS='-cpu cortex-a57 -smp 1' \
	utils/boot/run.sh arm64 @pmu @examples/benchmark @examples/power_logger \
	@examples/scheduler_probe @self/programs/stores -- '/pmu info' '/pmu list' \
	'/pmu encode arm_ac57::L1D_CACHE_REFILL:u' '/scheduler_probe cycles,instructions' \
	/power_logger '/benchmark instructions:u' '/pmu count -e instructions/name=whole/u /stores 10000000' \
	"/pmu count -e $many /stores 10000000" >"$tmp/guest" 2>&1
guest_status=$?

from_guest() {
	cp "$tmp/guest" "$tmp/out"
	[ $guest_status = 0 ] || fail 'a command failed in the guest'
}

examples_run_in_the_guest() {
	from_guest
	prints '^cycles [1-9][0-9]{6,}$'
	prints '^migrations [0-9]+$'
	[ "$(grep -Ec '^instructions [1-9][0-9]* in .* ns, cycles 1[0-9]{7}$' "$tmp/out")" = 3 ] ||
		fail 'the logger has not three intervals of 10 ms'
	prints '^instructions:u [1-9][0-9]{6} $'
}

tool_sees_the_pmu() {
	from_guest
	prints '6 for instructions, 7 for cycles; 32 bits wide'
	prints '^PAPI_BR_MSP .*no PMU here has it'
	prints '^PAPI_TOT_INS .* instructions$'
	prints '^arm_ac57::L1D_CACHE_REFILL +vendor'
	prints '^  canonical +r3:u'
}

# The pace is even, but for the start of the two processes, which is about a hundredth of the time.
tool_scales_multiplexed_counts() {
	from_guest
	awk '$2 == "whole" { whole = $1 }
		$2 == "instructions:u" && $3 ~ /%/ {
			rows++; shares += $3
			if ($1 < 0.98 * whole || $1 > 1.02 * whole) bad++
		}
		END { exit !(rows == 12 && !bad && shares > 590 && shares < 610) }' "$tmp/out" ||
		fail 'twelve events on six counters do not scale to the whole count'
}

check 'each example has under 30 lines' examples_are_short
check 'the benchmark example runs here' benchmark_runs_here
check 'the headers and the library serve C++' headers_serve_cplusplus
check 'the examples run in the guest' examples_run_in_the_guest
check 'the static tool finds counters, presets and vendor events in the guest' tool_sees_the_pmu
check 'it scales multiplexed counts' tool_scales_multiplexed_counts
finish

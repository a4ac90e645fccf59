# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# needs: qemu-system-arm gcc-aarch64-linux-gnu libc6-dev-arm64-cross
# --counts and the survey on Arm's PMU, where r8 is INST_RETIRED, r11 CPU_CYCLES and r3 stays at 0.
. utils/selftest/lib/check.sh || exit

guest() {
	./run_tests.sh --vm arm64 "$@"
}

# holds EVENT WHAT
holds() {
	exits 0 guest --event "$1" --counts "$2" counting/exact overflow/count multiplex/groups survey
	prints "^# event: $1, which is to count $2\$"
	prints '^ok [0-9]+ overflow/count:count.event.[a-z_]+$'
	prints '^ok [0-9]+ multiplex/groups:groups.event.[a-z_]+$'
	prints "^#   survey: $1 .*\\| PASS "
}

# is_caught EVENT WHAT
is_caught() {
	exits 1 guest --event "$1" --counts "$2" toggle.event.windows survey
	prints "^#   survey: $1 .*\\| FAIL"
}

zero_fails() {
	is_caught r3 instructions
	prints '^#      2  broken: r3 runs but counts nothing$'
}

surveys_the_core_pmu() {
	exits 0 guest survey.core
	prints 'armv8_pmuv3/inst_retired/ +\| counts exactly +\| instructions +\| PASS '
	prints 'armv8_pmuv3/cpu_cycles/ +\| counts in proportion +\| time +\| PASS '
	prints 'armv8_pmuv3/stall_backend/ +\| stays at 0 '
}

# No guest's PMU counts loads or stores, but a watchpoint on watched_word() does.
# watchpoint_counts r|w loads|stores
watchpoint_counts() {
	exits 0 guest --timeout 60 --event "mem:0x70000000/4:$1" survey
	prints "\\| counts exactly +\\| $2 "
}

cleans_up_without_a_fork() {
	exits 0 guest --no-fork scope/cgroup:global.enabled_inside_its_cgroup
}

check 'the rules hold on instructions by their code' holds r8 instructions
check 'and on cycles' holds r11 cycles
check 'instructions are no branches' is_caught r8 branches
check 'nor are they loads' is_caught r8 loads
check 'an event that should count and stays at 0 fails' zero_fails
check 'the survey judges the architected events' surveys_the_core_pmu
check 'the loop of loads has as many as it says' watchpoint_counts r loads
check 'so has that of stores' watchpoint_counts w stores
check '--no-fork removes the cgroup that it is in' cleans_up_without_a_fork
finish

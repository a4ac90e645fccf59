# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# needs: jq strace util-linux man-db
# The pmu tool, under the sanitizers where they do not disturb a count.
. utils/selftest/lib/check.sh || exit

build_sanitized
build_plain "$plain/pmu" "$plain/self/programs/stores"
utils/selftest/lib/fake_sysfs.sh "$tmp"
pmu=$sanitized/pmu
stores=$plain/self/programs/stores
watchpoint=mem:0x70000000:w:u

# holds JQ-CONDITION: about the last command's JSON.
holds() {
	jq -e "$1" "$tmp/out" >/dev/null || fail "the JSON does not satisfy: $1"
}

each_command_has_help() {
	exits 0 env MANWIDTH=200 man --warnings -l docs/pmu.1
	[ ! -s "$tmp/err" ] || fail 'the man page has warnings'
	mv "$tmp/out" "$tmp/manual"
	for command in $("$pmu" --help | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
		exits 0 "$pmu" "$command" --help
		prints "^Usage: pmu $command .*--json"
		for word in "pmu $command" $(grep -o -- '--[a-z][a-z]*' "$tmp/out"); do
			grep -qF -- "$word" "$tmp/manual" || fail "the man page lacks $word"
		done
	done
}

refuses_wrong_usage() {
	refuses 'command is missing' "$pmu"
	refuses "unknown command 'stat'" "$pmu" stat
	refuses 'unknown option --jsno' "$pmu" info --jsno
	refuses 'unknown option -e' "$pmu" list -e
	refuses 'takes no argument' "$pmu" info cpu
	refuses 'one pattern' "$pmu" list a b
	refuses 'name is missing' "$pmu" encode
	refuses 'not a sysfs' "$pmu" encode --sysfs "$tmp" cycles
	refuses "unknown name 'cylces'; the nearest is 'cycles'" "$pmu" encode cs cylces
	refuses '-e needs a value' "$pmu" count -e
	refuses 'command is missing' "$pmu" count -e cs
	refuses 'not a list of CPUs' "$pmu" count -C 1-0 true
	refuses 'CPU 8000 is not online' "$pmu" count -C 8000 true
	refuses 'cannot write' "$pmu" count -o "$tmp/no/file" true
	refuses 'cannot write' sh -c "$pmu list >/dev/full"
}

shows_the_machine() {
	exits 0 "$pmu" info --json
	holds "[.pmus[].name] | length == $(find /sys/bus/event_source/devices/ -mindepth 1 | wc -l)"
	holds ".pmus[] | select(.name == \"software\") | .cpus == \"$(cat /sys/devices/system/cpu/online)\""
	holds '.abilities | all(.available == (.remedy == null)) and .[0].available'
	exits 0 taskset -c 0 "$pmu" info
	prints 'move between CPUs +no: needs two CPUs'
}

lists_events() {
	exits 0 "$pmu" list --sysfs "$tmp/intel" ENERGY
	prints '^power/energy-pkg/ +sysfs +event=0x02; scale 2.3.*e-10; in Joules$'
	lacks cycles
	exits 0 "$pmu" list --json --sysfs "$tmp/intel" 'sched:*'
	holds '[.events[].name] == ["sched:sched_switch", "sched:sched_wakeup"]'
	exits 1 "$pmu" list --json nothing-is-called-so
	holds '.events == []'
	exits 0 "$pmu" list --json --sysfs "$tmp/biglittle" quoted
	holds '.events[0].unit | startswith("\"\\") and length == 3'
	exits 0 "$pmu" list --sysfs "$tmp/biglittle" quoted
	prints 'in "\\\?$'
}

encodes_and_opens_nothing() {
	exits 0 strace -o "$tmp/calls" -e trace=perf_event_open "$plain/pmu" encode --json \
		'{Cycles,l1d-miss}:u' r11
	! grep perf_event_open "$tmp/calls" || fail 'it opened an event'
	holds '[.events[] | [.type, .config, .leader, .exclude_kernel]] ==
		[[0, 0, 0, 1], [3, 65536, 0, 1], [4, 17, 2, 0]]'
	exits 0 "$pmu" encode --sysfs "$tmp/intel" 'cpu/event=0xc0/k'
	prints '^  canonical +cpu/instructions/k$'
	prints '^  config +0xc0$'
}

counts_the_command_and_its_children() {
	exits 0 "$pmu" count --json -e "$watchpoint" -e '{task-clock:u,dummy:u}' -- "$stores" 1234
	holds '.events[0] | .value == 2468 and .raw == 2468 and .share == 1'
	holds '.events[1] | .unit == "ns" and .value > 0 and .enabled_ns == .running_ns'
	exits 0 "$pmu" count -o "$tmp/counts" -e "$watchpoint" -- sh -c "$stores 5; echo own"
	[ "$(cat "$tmp/out")" = own ] || fail "the command's output is not alone"
	grep -Eq "^ +10 +$watchpoint +100.00%" "$tmp/counts" || fail "$(cat "$tmp/counts")"
}

reads_a_padded_event() {
	exits 0 "$pmu" encode --sysfs "$tmp/hybrid" cpu_atom/mem-loads/
	prints 0x1cd
	exits 0 "$pmu" list --sysfs "$tmp/hybrid" cpu_atom/mem-loads
	prints ldlat=3
}

# shellcheck disable=SC2016
counts_on_cpus() {
	if ! "$pmu" info | grep -q 'count whole CPUs  *yes'; then
		exits 1 "$pmu" count -C 0 -e cpu-clock true
		grep -q perf_event_paranoid "$tmp/err" || fail 'the error names no remedy'
		return
	fi
	exits 0 "$pmu" count --json -C "$(cat /sys/devices/system/cpu/online)" -e cpu-clock sleep 0.05
	cpus=$(getconf _NPROCESSORS_ONLN)
	holds ".events[0].value >= $cpus * 5e7 and .events[0].value <= $cpus * .elapsed_ns * 1.001"

	# The software PMU posing as an uncore one, whose event is the CPU's clock.
	power=$tmp/intel/bus/event_source/devices/power
	echo 1 >"$power/type"
	echo event=0 >"$power/events/time"
	echo 1e-6 >"$power/events/time.scale"
	echo ms >"$power/events/time.unit"
	exits 0 "$pmu" count --json --sysfs "$tmp/intel" -e "power/time/,$watchpoint" sleep 0.05
	holds '.elapsed_ns as $max | .events[0] |
		.unit == "ms" and .value >= 50 and .value <= $max * 1.001e-6'
	holds '.events[1].enabled_ns < 5e7'
}

returns_the_status() {
	exits 7 "$pmu" count sh -c 'exit 7'
	prints page-faults
	exits 137 "$pmu" count --json sh -c 'kill -KILL $$'
	holds '.status == 137'
	exits 127 "$pmu" count "$tmp/missing"
	exits 126 "$pmu" count "$tmp"
	exits 1 "$pmu" count -e software/config=999/u touch "$tmp/ran"
	grep -q "the kernel rejects 'software/config=999/u'" "$tmp/err" || fail 'no open error'
	[ ! -e "$tmp/ran" ] || fail 'the command ran without its event'
}

counts_what_a_user_may() {
	cp "$plain/pmu" "$tmp/pmu"
	chmod 755 "$tmp"
	set --
	[ "$(id -u)" != 0 ] || set -- setpriv --reuid 65534 --regid 65534 --clear-groups
	case $(cat /proc/sys/kernel/perf_event_paranoid) in
	-1 | 0 | 1) expected=' faults ' ;;
	2) expected=' faults:u ' ;;
	*) expected='( faults:u |perf_event_paranoid)' ;;
	esac
	"$@" "$tmp/pmu" count -e faults true >"$tmp/out" 2>&1
	prints "$expected"
}

check 'each command has --help, and the man page has its options' each_command_has_help
check 'wrong usage is one line and status 2' refuses_wrong_usage
check 'info shows the machine' shows_the_machine
check 'list matches patterns, and escapes untrusted text' lists_events
check 'encode opens nothing' encodes_and_opens_nothing
check 'count is exact, children included' counts_the_command_and_its_children
check 'count adds up the CPUs of -C, and takes those of an uncore PMU' counts_on_cpus
check "count returns the command's status" returns_the_status
check 'count leaves the kernel out if it must, and says so' counts_what_a_user_may
check 'a sysfs event that is padded with NULs' reads_a_padded_event
finish

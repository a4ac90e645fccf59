# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# runs: alone
# Targets that break other suites, as far as they need no root. slow/board.sh has the rest.
# needs: util-linux
. utils/selftest/lib/check.sh || exit

build_plain all self "$plain/self/lib/awkward"
# Where an ordinary user can get at them.
chmod 755 "$tmp"
mkdir "$tmp/fixtures"
cp -R "$plain/pmu-selftests" "$plain/tests" "$plain/self/lib/awkward" "$tmp"
cp -R "$plain/self/fixtures/pretend" "$plain/self/fixtures/honest" "$tmp/fixtures"
runner=$tmp/pmu-selftests
awkward=$tmp/awkward

# sample WRAPPER...: a part of every area. AWKWARD_SHARD=1/1 takes all.
sample() {
	timeout 300 "$@" "$runner" --shard "${AWKWARD_SHARD:-1/12}"
}

sample env >"$tmp/usual"

is_as_usual() {
	exits 0 sample "$@"
	"$plain/pmu" compare "$tmp/usual" "$tmp/out"
}

# A case that would harm this kernel is skipped before it meets the target.
forget_fatal() {
	sed -i '/not run without --strict/d' "$tmp/out"
}

skips_all() {
	remedy=$1
	shift
	exits 4 sample "$@"
	forget_fatal
	! grep '^ok' "$tmp/out" | grep -v "# SKIP .*$remedy" || fail 'another reason'
}

fails_once() {
	exits 1 sample "$@"
	forget_fatal
	lacks '^ok '
	[ "$(grep -Ec '^# +[0-9]+  ' "$tmp/out")" = 1 ] || fail 'not one cause in the summary'
}

# The kernel pairs the events of two swapped contexts by their places in a list, and so gives
# perf stat's count to an event with inherit_stat. That failure is a true one.
runs_under_perf_stat() {
	printf 'case: swaps_keep_the_total\nfailure: rule: a context swap\nreason: mispaired\n' >"$tmp/known"
	is_as_usual env PMU_SELFTESTS_KNOWN_ISSUES="$tmp/known" "$awkward" perf-stat
}

# The limit counts all of a user's processes, so find the lowest that lets the runner start.
lacks_processes() {
	for limit in $(seq 2 2000); do
		sample "$awkward" nobody prlimit --nproc="$limit" >"$tmp/out" 2>"$tmp/err"
		status=$?
		[ $status = 2 ] || break
		grep -q 'raise ulimit -u' "$tmp/err" || fail 'refused without the remedy'
	done
	prints '# SKIP .*raise ulimit -u'
	lacks '^not ok'
	for more in 1 2 8; do
		sample "$awkward" nobody prlimit --nproc=$((limit + more)) >"$tmp/out"
		lacks '^not ok'
	done
	prints '^# Totals: pass:[1-9]'
}

# Under SCHED_FIFO, which needs root, a case that relies on preemption would hang.
leaves_policy() {
	exits 0 env PMU_SELFTESTS_TESTS="$tmp/fixtures" chrt --batch 0 \
		env --ignore-signal --block-signal "$runner" starts_in_the_usual_state
}

survives_slow_reader() {
	sample "$awkward" nonblocking-pipe | { sleep 1 && cat; } >"$tmp/slow"
	exits 0 "$plain/pmu" compare "$tmp/usual" "$tmp/slow"
}

ends_with_its_reader() {
	{
		timeout 60 env "$@" "$runner" --repeat 50
		echo $? >"$tmp/status"
	} | head -n 1 >"$tmp/out"
	[ "$(cat "$tmp/status")" = 141 ] || fail "exit status $(cat "$tmp/status")"
}

# reports_lost_output STATUS COMMAND...
reports_lost_output() {
	wanted=$1
	shift
	"$@" >/dev/full 2>"$tmp/err"
	[ $? = "$wanted" ] || fail 'a full disk passed'
	"$@" >&- 2>"$tmp/err"
	[ $? = "$wanted" ] || fail 'a closed output passed'
}

allowed_cpus() {
	taskset -cp $$ | sed 's/.* //' | tr , '\n' | while IFS=- read -r first last; do
		seq "$first" "${last:-$first}"
	done
}

runs_on_one_cpu() {
	set -- taskset -c "$(allowed_cpus | tail -n 1)"
	exits 0 sample "$@"
	exits 0 "$@" "$runner" counting/survive
	prints '# SKIP needs two CPUs'
}

# add_pmu NAME TYPE CPUS
add_pmu() {
	mkdir -p "$tmp/sys/bus/event_source/devices/$1" "$tmp/sys/devices/system/cpu"
	echo "$2" >"$tmp/sys/bus/event_source/devices/$1/type"
	echo "$3" >"$tmp/sys/bus/event_source/devices/$1/cpus"
	echo 0-8191 >"$tmp/sys/devices/system/cpu/online"
}

# pretend STATUS QUIRK [OPTION...]
pretend() {
	export PMU_SELFTESTS_TESTS="$tmp/fixtures" PMU_SELFTESTS_SYSFS="$tmp/sys" PRETEND_PMU="$2"
	wanted=$1
	shift 2
	exits "$wanted" "$runner" "$@" pretend/
}

runs_each_core_type() {
	rm -r "${tmp:?}/sys"
	for cpu in $(allowed_cpus | head -n 2); do
		add_pmu "core$cpu" $((100 + cpu)) "$cpu"
	done
	# Its CPUs are possible, but absent.
	add_pmu gone 99 8190-8191
	pretend 0 hybrid
	for cpu in $(allowed_cpus | head -n 2); do
		prints "counted on core$cpu, CPU $cpu\$"
	done
}

fails_zeros_once() {
	pretend 1 reads_zero
	prints '^# +7  broken: cycles runs but counts nothing'
}

fails_sampling_alone() {
	pretend 1 never_interrupts
	prints '^not ok . pretend/pmu:global.samples'
	prints 'never interrupts'
	prints '^# Totals: pass:5 fail:1 '
}

names_a_frozen_counter() {
	pretend 1 frozen
	prints '^ok . pretend/pmu:global.fills_all_counters_but_one$'
	prints '^# +2  broken: with every counter in use, one runs but counts nothing'
	prints '^# Totals: .* fail:2 '
}

skips_by_event() {
	pretend 0 only_cycles
	prints 'pretend.cycles.counts$'
	prints 'pretend.branches.counts # SKIP the PMU has no branches event'
}

skips_multiplexing() {
	pretend 0 none
	prints 'multiplexes # SKIP the PMU never runs out of counters'
	pretend 1 none --require multiplex
}

# No PMU has this type, so the case fails if it tries the event.
leaves_out_trace_pmus() {
	utils/selftest/lib/fake_sysfs.sh "$tmp/machines"
	export PMU_SELFTESTS_SYSFS="$tmp/machines/amd"
	devices=$PMU_SELFTESTS_SYSFS/bus/event_source/devices
	echo 9999 >"$devices/ibs_op/type"
	echo cnt_ctl=1 >"$devices/ibs_op/events/autofdo"
	exits 1 "$runner" pmus.other
	mv "$devices/ibs_op" "$devices/cs_etm"
	exits 4 "$runner" pmus.other
	mv "$devices/cs_etm" "$devices/unknown"
	echo 2 >"$devices/unknown/nr_addr_filters"
	exits 4 "$runner" pmus.other
}

info_knows_seccomp() {
	exits 0 "$awkward" seccomp-eperm "$plain/pmu" info
	lacks '(watchpoints|tracepoints|uprobes) +yes'
}

# The cases that look a task up in /proc.
keeps_the_hosts_proc() {
	exits 0 unshare -Urpf "$runner" enable/other_task sideband/comm sideband/namespaces
	prints '^ok .*page_faults.asleep$'
	prints '^ok .*of_a_thread$'
}

check 'an ordinary user' exits 0 sample "$awkward" nobody
check "a container's EPERM" skips_all seccomp "$awkward" seccomp-eperm
check "a container's ENOSYS" skips_all seccomp "$awkward" seccomp-enosys
check 'pmu info in such a container' info_knows_seccomp
check "a PID namespace with the host's /proc" keeps_the_hosts_proc
check 'EINVAL for every event' fails_once "$awkward" seccomp-einval
check 'under perf stat' runs_under_perf_stat
check 'the last CPU alone' runs_on_one_cpu
check 'low soft limits' is_as_usual prlimit --nofile=16: --stack=262144: --sigpending=0:
check 'few descriptors' exits 0 sample prlimit --nofile=32
check 'too few descriptors' skips_all 'ulimit -n' prlimit --nofile=16
check 'too small a stack' skips_all 'ulimit -s' prlimit --stack=262144
check 'little address space' exits 0 sample prlimit --as=100000000
check 'no locked memory' exits 0 sample "$awkward" nobody prlimit --memlock=0
check 'too few processes' lacks_processes
check 'SCHED_IDLE and nice 19' is_as_usual chrt --idle 0 nice -n 19
check 'policy and signals are reset' leaves_policy
check 'signals ignored and blocked' is_as_usual env --ignore-signal --block-signal
check 'an empty environment' is_as_usual env -i
check 'an odd environment' is_as_usual env POSIXLY_CORRECT=1 KSFT_TAP_LEVEL=1 LC_ALL=tr_TR TMPDIR=/none
# shellcheck disable=SC2016
check 'closed input and error' is_as_usual sh -c 'exec "$@" <&- 2>&-' sh
check 'a pipe that does not block' survives_slow_reader
check 'a closed pipe' ends_with_its_reader
check 'a closed pipe, SIGPIPE ignored' ends_with_its_reader --ignore-signal=PIPE
check 'a full disk or closed output' reports_lost_output 2 "$runner" --shard 1/100
check 'the same, by hand' reports_lost_output 1 "$tmp/fixtures/honest/cases" -f good
check 'CoreSight and other trace PMUs' leaves_out_trace_pmus
add_pmu cpu 4 0-8191
check 'counters that read 0' fails_zeros_once
check 'a PMU that never interrupts' fails_sampling_alone
check 'a frozen counter' names_a_frozen_counter
check 'a PMU with only some events' skips_by_event
check 'a PMU that never multiplexes' skips_multiplexing
check 'hybrid cores' runs_each_core_type
finish

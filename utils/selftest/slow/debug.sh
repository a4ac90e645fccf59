# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# needs: qemu-system-arm gcc-aarch64-linux-gnu libc6-dev-arm64-cross gdb-multiarch bsdutils
# Debugging in a guest: the shell, the debugger, the console, modules, and unusual machines.
. utils/selftest/lib/check.sh || exit

build_plain runner
kernel=$(utils/deps/guest_kernel.sh arm64) || exit 1
modules=$(utils/deps/guest_modules.sh "$kernel") || exit 1
export PMU_SELFTESTS_SOURCE="$PWD" MULTICALL_SOURCES='tests/enable/exec.c tests/time/bracket.c'
one_case=time/bracket:bracket.instructions.passes_while_enabled
# So that no check sees the build's messages.
utils/guest/prepare.sh arm64 --shell --symbols >/dev/null || exit 1

guest() {
	"$plain/pmu-selftests" --vm arm64 "$@"
}

complains() {
	grep -Eq -- "$1" "$tmp/err" || fail "no error matches: $1"
}

# await FILE REGEX
await() {
	for _ in $(seq 1200); do
		! grep -aEq "$2" "$1" 2>/dev/null || return 0
		sleep 0.1
	done
	return 1
}

runs_piped_commands() {
	exits 7 guest --shell <<-EOF
		pmu count -e instructions:u true
		cd /tests/time && ./bracket -r $one_case
		pmu-selftests enable/exec:exec.page_faults
		/all-tests
		ls /sys/kernel/tracing/trace
		grep -c debug_info /all-tests
		sleep 1000 &
		printf '100%% \303\251\t\033\n'
		exit 7
	EOF
	prints '[0-9] +instructions:u'
	prints "^ok 1 $one_case\$"
	prints '^ok 1 enable/exec:[^ ]*$'
	prints "there is no test '.*all-tests': run me by a link"
	prints '^/sys/kernel/tracing/trace$'
	prints '^0$'
	[ "$(tail -n 1 "$tmp/out")" = "$(printf '100%% \303\251\t\033')" ] || fail 'the bytes changed'
}

shows_a_panic_in_the_shell() {
	echo 'echo c >/proc/sysrq-trigger' >"$tmp/commands"
	exits 1 guest --shell <"$tmp/commands"
	complains 'console: .*Kernel panic'
	complains 'died before the commands ended'
}

# Ctrl-C must reach the guest's command, and not end QEMU.
type_keys() {
	await "$tmp/out" '# ' && echo "echo \$((6 * 7))a; sleep 1000" && await "$tmp/out" 42a &&
		sleep 1 && printf '\003' && sleep 1 && echo "echo \$((6 * 7))b; exit"
}

has_a_terminal() {
	: >"$tmp/out"
	type_keys | timeout 300 script -qec "'$plain/pmu-selftests' --vm arm64 --shell" /dev/null \
		>"$tmp/out" || fail 'it did not end well'
	prints '42b'
	lacks 'job control'
}

# With --timeout 1, a guest is otherwise taken for hung after 6 s in a case.
waits_for_the_debugger() {
	guest --gdb --timeout 1 $one_case >"$tmp/tap" 2>"$tmp/invitation" &
	runner=$!
	await "$tmp/invitation" 'target remote' || fail 'no command'
	command=$(grep 'target remote' "$tmp/invitation")
	socket=$(echo "$command" | sed "s/.*target remote \(.*\)'/\1/")
	[ "$(stat -c %a "${socket%/*}")" = 700 ] || fail 'others can reach the socket'
	eval "timeout 300 $command -batch -ex 'break work_spin' -ex continue -ex backtrace" \
		"-ex 'shell sleep 8' -ex delete -ex detach" >"$tmp/out" 2>"$tmp/err" || kill $runner
	wait $runner || fail "$(cat "$tmp/tap")"
	prints '^#0 .*work_spin .* at lib/source/workload.c'
	grep -qx "ok 1 $one_case" "$tmp/tap" || fail "$(cat "$tmp/tap")"
	[ ! -e "${socket%/*}" ] || fail 'the socket is left'
}

keeps_the_console() {
	exits 0 guest --console "$tmp/console" \
		--append 'tp_printk trace_event=sched:sched_process_exit' $one_case
	lacks sched_process_exit
	cp "$tmp/console" "$tmp/out"
	prints 'Linux version'
	sed -n "\\|^# RUN $one_case|,\$p" "$tmp/console" | grep -q 'sched_process_exit: comm=bracket' ||
		fail "the case's tracepoint is missing"
}

# The first module needs the last.
loads_modules() {
	xzcat "$modules/stp.ko.xz" >"$tmp/stp.ko"
	echo 'cat /proc/modules; grep -c debug_info /all-tests' >"$tmp/commands"
	exits 0 guest --shell --symbols --modules "$tmp/stp.ko" --modules "$modules/perf" \
		--modules "$modules/llc.ko.xz" <"$tmp/commands"
	prints '^stp '
	prints '^arm_cmn '
	prints '^[1-9][0-9]*$'
}

names_a_missing_symbol() {
	refuses 'cannot load stp.ko.xz: .*depends on.*Unknown symbol llc_' \
		guest --modules "$modules/stp.ko.xz" $one_case
}

has_many_cpus() {
	exits 0 guest --qemu-args '-smp 64' $one_case
	prints '^# cpu: .* 64 online'
}

# lacks_memory SIZE [OPTION...]
lacks_memory() {
	size=$1
	shift
	exits 2 guest --qemu-args "-m $size" "$@" $one_case
	tail -n 1 "$tmp/err" | grep -q "too little memory.*-m SIZE" || fail 'another reason'
}

check '--shell runs piped commands' runs_piped_commands
check '--shell shows why its guest died' shows_a_panic_in_the_shell
check '--shell without commands' refuses 'needs a terminal, or commands' guest --shell
check '--shell at a terminal' has_a_terminal
check '--gdb waits, and its command attaches' waits_for_the_debugger
check '--console keeps the boot and tracepoints' keeps_the_console
check '--modules loads a file and a directory; --symbols' loads_modules
check '--modules names a missing symbol' names_a_missing_symbol
check '-smp 64' has_many_cpus
check 'too little memory for the kernel and the tests' lacks_memory 48M
check 'too little memory to reach the console' lacks_memory 128 --append mem=64M
check 'too little memory for the boot' lacks_memory 768 --append mem=72M
check 'too little memory for the cases' lacks_memory 96
finish

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# runs: alone
# The runner and the supervisor against binaries that fail, hang, crash and lie.
. utils/selftest/lib/check.sh || exit

build_sanitized
export PMU_SELFTESTS_TESTS="$sanitized/self/fixtures"
runner=$sanitized/pmu-selftests
binary=$PMU_SELFTESTS_TESTS/honest/cases

nothing_is_left() {
	pid=$(sed -n 's/^# left //p' "$tmp/out")
	[ -n "$pid" ] || fail 'no process was started'
	[ ! -e "/proc/$pid" ] || fail "process $pid is still there"
}

passes() {
	exits 0 "$runner" good.task_clock.passes global.skips is_noisy_twice
	[ "$(head -n 2 "$tmp/out" | tr '\n' ' ')" = 'TAP version 13 1..4 ' ] || fail 'no plan first'
	prints '^# RUN honest/cases:good.task_clock.passes$'
	prints '^ok . honest/cases:good.task_clock.passes$'
	prints '^ok . honest/cases:global.skips_in_the_harness_way # SKIP lacks a thing$'
	prints '^#   void attempt: .*expected 0, got 1; rule: noise passes; evidence: a trace$'
	prints '^#   void attempt: .*expected 0, got 2;'
	prints '^# +2  honest/cases:global.is_noisy_twice$'
}

is_too_noisy() {
	exits 4 "$runner" "$1"
	prints '^ok 1 [^ ]* # SKIP the target is too noisy to judge'
	prints "^# +5  honest/cases:global.$1\$"
}

shows_each_skip() {
	exits 4 "$runner" has_one_target_that_skips
	prints '^#   passed on CPU 0$'
	prints '^#   skipped on CPU 1: lacks a thing$'
}

shares_only_the_skip_of_a_setup() {
	exits 0 "$runner" :lacking.
	reason=$(sed -n 's/^ok 1 .*lacking.setup.first # SKIP //p' "$tmp/out")
	prints "^ok 2 .*lacking.setup.second # SKIP $reason\$"
	prints '^ok 3 .*lacking.body.first # SKIP lacks a thing$'
	prints '^ok 4 .*lacking.body.second$'
}

# fails_at_once CASE MESSAGE
fails_at_once() {
	fails_both_ways "$@"
	lacks 'void attempt'
}

summarises_by_hand() {
	exits 1 "$binary" -t is_broken -t skips -t is_noisy_twice
	sed -n '/^# Failed:/,/^# Totals/p' "$tmp/out" | grep -v 'detected' | tr -s ' \n' ' ' >"$tmp/summary"
	grep -q 'Failed: # 1 broken: .* Skipped: # 1 lacks a thing # Void attempts: # 2 ' "$tmp/summary" ||
		fail 'no summary'
}

stock_macros_work() {
	exits 0 "$runner" stock.passes
	prints 'torn down'
	fails_both_ways stock.expects 'the handler ran'
	prints 'went on'
	for name in asserts asserts_our_way; do
		exits 1 "$binary" -r stock.$name
		prints 'torn down'
		lacks 'went on'
	done
}

# does_not_compile MACRO ARGUMENTS
does_not_compile() {
	printf '#include "lib/test.h"\n%s%s\n' "$1" "$2" >"$tmp/macro.c"
	exits 1 gcc -fsyntax-only -D_GNU_SOURCE= -I. -isystem "$sanitized/include" "$tmp/macro.c"
	grep -q "$1 is unsupported" "$tmp/err" || fail 'no reason'
}

# binary_refuses REGEX COMMAND...: kselftest would report exit status 2 as XFAIL.
binary_refuses() {
	message=$1
	shift
	exits 1 "$@"
	grep -Eq -- "$message" "$tmp/err" || fail "the error does not match: $message"
}

points_out_a_stale_entry() {
	printf 'case: bad.fails\nfailure: 2 + 2 is 4, expected 5 to 6\nreason: old\n' >"$tmp/issues"
	exits 1 "$runner" --known-issues "$tmp/issues" '*bad.fails'
	text=$(sed -n "s|^#   $tmp/issues:1 names this case, but does not match: ||p" "$tmp/out")
	printf 'case: bad.fails\nfailure: %s\nreason: new\n' "$text" >"$tmp/issues"
	exits 0 "$runner" --known-issues "$tmp/issues" '*bad.fails'
	prints '# XFAIL new$'
}

refuses_nuls() {
	head -c 64 /dev/zero >"$tmp/issues"
	refuses 'not text' "$runner" --known-issues "$tmp/issues" '*bad.fails'
}

# defect RANGE KEY: an entry for bad.fails on these kernels.
defect() {
	printf '%s\n' 'defect: sums' 'case: *bad.fails' "$2" "kernel: $1" 'fix: Add up' 'reason: wrong' \
		>"$tmp/issues"
}

names_a_defect() {
	defect 3.0.. 'failure: sums are large'
	exits 0 "$runner" --known-issues "$tmp/issues" '*bad.fails'
	prints '# XFAIL sums: wrong$'
	defect ..3.0.7 'failure: sums are large'
	exits 1 "$runner" --known-issues "$tmp/issues" '*bad.fails'
	prints '^#   this is defect sums, fixed in 3.0.8 by "Add up"; a regression or a missing backport$'
	prints '^# +1  this is defect sums,'
}

spares_a_fatal_case() {
	defect 3.0.. 'fatal: hangs the kernel'
	exits 4 "$runner" --known-issues "$tmp/issues" '*bad.fails'
	prints '# SKIP not run without --strict, as it hangs the kernel: sums$'
	defect ..3.0.7 'fatal: hangs the kernel'
	exits 1 "$runner" --known-issues "$tmp/issues" '*bad.fails'
}

turns_a_log_into_known_issues() {
	exits 1 "$runner" '*bad.fails' '*bad.fails_twice'
	"$sanitized/pmu" known-issues "$tmp/out" >"$tmp/issues" || fail 'pmu known-issues failed'
	exits 0 "$runner" --known-issues "$tmp/issues" '*bad.fails' '*bad.fails_twice'
	prints '^# Totals: pass:0 fail:0 xfail:2 '
	sed '$d' "$tmp/out" | head -n 12 >"$tmp/cut"
	refuses 'truncated' "$sanitized/pmu" known-issues "$tmp/cut"
}

# fails_both_ways CASE MESSAGE: under the runner and by hand.
fails_both_ways() {
	exits 1 "$runner" "honest/cases:$1"
	prints "^not ok 1 honest/cases:$1\$"
	prints "$2"
	prints "^#   rerun: .* honest/cases:$1\$"
	exits 1 "$binary" -r "$1"
	prints "^not ok 1 honest/cases:$1\$"
	prints "$2"
}

catches_lie() {
	exits 1 "$runner" --timeout 1 "lying/binary:lie.$1"
	prints "^not ok 1 lying/binary:lie.$1\$"
	prints "$2"
	lacks '^ok '
}

goes_on_after_a_hang() {
	exits 1 "$runner" --timeout 1 global.hangs lie.silence good.cpu_clock
	prints 'timed out after 1 s'
	prints '^# Totals: pass:1 fail:2 '
	nothing_is_left
}

cleans_up() {
	fails_both_ways bad.leaves_a_process 'left processes behind'
	nothing_is_left
}

keeps_output_as_text() {
	exits 1 "$runner" prints_results
	lacks "^(# )?ok |^1\.\.9|^Bail|$(printf '\033')"
	prints 'ok 1 forged'
}

reports_a_cause_once() {
	exits 1 "$runner" is_broken
	prints '^# +2  broken: the floor gave way$'
}

blames_a_warning() {
	: >"$tmp/log"
	export FAKE_KERNEL_LOG="$tmp/log" PMU_SELFTESTS_LOG_FD=7
	exits 1 "$runner" logs_a_warning good.cpu_clock 7<"$tmp/log"
	prints 'the kernel warned: WARNING: CPU: 0 at core.c:1'
	prints '^not ok . honest/cases:global.logs_a_warning'
	prints '^# Totals: pass:1 fail:1 '
}

fails_fast() {
	exits 1 "$runner" --fail-fast bad.
	[ "$(grep -c '^not ok' "$tmp/out")" = 1 ] || fail 'it went on'
	tail -n 1 "$tmp/out" | grep -q '^Bail out!' || fail 'it did not bail out'
}

excludes() {
	exits 0 "$runner" --exclude '*bad.f*s' --repeat 3 honest/cases:bad.fails good.cpu_clock
	prints '^ok . honest/cases:bad.fails # SKIP excluded'
	prints '^1\.\.2$'
}

lists() {
	exits 0 "$runner" --list 'honest/*:good.*'
	[ "$(wc -l <"$tmp/out")" = 2 ] || fail 'not two names'
	exits 0 "$binary" -l -v cpu_clock
	prints '^honest/cases:good.cpu_clock.passes$'
	exits 0 "$binary" -h
	prints '^Usage: '
}

# interrupted_by SIGNAL STATUS
interrupted_by() {
	mkfifo "$tmp/ready$1"
	# A job in the background starts with SIGINT ignored.
	READY_PIPE=$tmp/ready$1 env --default-signal "$runner" global.hangs >"$tmp/out" &
	read -r _ <"$tmp/ready$1"
	descendants=$!
	for _ in 1 2 3 4; do
		for pid in $descendants; do
			descendants="$descendants $(cat "/proc/$pid/task/$pid/children")"
		done
	done
	kill -s "$1" $!
	wait $!
	[ $? = "$2" ] || fail "the runner did not die of SIG$1"
	for pid in $descendants; do
		[ ! -e "/proc/$pid" ] || fail "process $pid is still there"
	done
}

check 'passes, skips and noise' passes
check 'all skipped is status 4' exits 4 "$runner" global.skips
check 'a failure' fails_both_ways bad.fails '2 \+ 2: expected 5 to 6, got 4; rule: sums are large'
check 'a wrong errno' fails_both_ways bad.fails_twice 'expected EINVAL, got EBADF'
check 'a skip erases no failure' fails_both_ways bad.skips_after_a_failure 'Expected 1'
check "a child's failure" fails_both_ways bad.fails_in_a_child "a child's check counts"
check 'noise that stays' fails_both_ways bad.is_always_noisy '^# +4  honest/cases:bad.is_always_noisy$'
check 'an undercount fails at once' fails_at_once bad.undercounts_once 'nothing is lost'
check 'so does an overcount beyond the noise' fails_at_once bad.overcounts_once 'expected 0, got 8'
check 'noise erases no failure' fails_at_once bad.fails_before_noise 'expected true, got false'
check 'a target that is too noisy does not pass' is_too_noisy is_too_noisy
check 'nor does one with measured noise in each attempt' is_too_noisy is_always_preempted
check 'a pass on one CPU hides no skip on another' shows_each_skip
check 'a binary prints the summary' summarises_by_hand
check "a set-up's skip holds for its variant alone" shares_only_the_skip_of_a_setup
check "the harness's macros work" stock_macros_work
check 'TEST_F_TIMEOUT does not compile' does_not_compile TEST_F_TIMEOUT '(f, t, 1) {}'
check 'TEST_SIGNAL does not compile' does_not_compile TEST_SIGNAL '(t, 1) {}'
check 'TEST_F_SIGNAL does not compile' does_not_compile TEST_F_SIGNAL '(f, t, 1) {}'
check 'FIXTURE_TEARDOWN_PARENT does not compile' does_not_compile FIXTURE_TEARDOWN_PARENT '(f) {}'
check 'XFAIL_ADD does not compile' does_not_compile XFAIL_ADD '(f, v, t);'
check 'a known issue with an old text is pointed out' points_out_a_stale_entry
check 'a defect is named, inside its range and outside' names_a_defect
check 'a case that is fatal to this kernel is not run' spares_a_fatal_case
check 'a known-issues file of NULs is refused' refuses_nuls
check 'a log becomes a known-issues file' turns_a_log_into_known_issues
check 'a crash' fails_both_ways bad.crashes 'killed by signal 9'
check 'a crash gets no second run' fails_both_ways bad.dies_once_while_disturbed 'signal 9'
check 'an early exit' fails_both_ways bad.exits_early 'exited before its end'
check 'an exit that looks like XFAIL' fails_both_ways bad.exits_as_xfail 'exited with status 2'
check 'a case without a check' fails_both_ways bad.checks_nothing 'checked nothing'
check 'a process that is left' cleans_up
check 'a hang' goes_on_after_a_hang
check 'forged results' keeps_output_as_text
check 'a root cause' reports_a_cause_once
check 'a kernel warning' blames_a_warning
check 'lie: ok, then status 1' catches_lie bad_status 'exited with status 1 after its last result'
check 'lie: not ok, then status 0' catches_lie good_status 'Totals: pass:0 fail:1'
check 'lie: ok, then status 4' catches_lie skip_status 'exited with status 4'
check 'lie: no result' catches_lie silence 'without a result'
check 'lie: another name' catches_lie other_name "reported 'another' out of order"
check 'lie: two results' catches_lie twice 'out of order'
check 'lie: a crash after ok' catches_lie crash 'killed by signal 9'
check 'lie: a binary that hangs' catches_lie hang 'the binary timed out'
check '--fail-fast' fails_fast
check '--exclude and --repeat' excludes
check '--list, -l and -h' lists
check 'Ctrl-C leaves nothing' interrupted_by INT 130
check 'SIGTERM leaves nothing' interrupted_by TERM 143
check 'an unknown option' refuses "unknown option '--nope'" "$runner" --nope
check 'an unknown PMU' refuses "'nope' is not a core PMU" "$runner" --pmu nope
check 'an unknown requirement' refuses "unknown requirement 'nope'" "$runner" --require nope
check 'an unknown guest' refuses "unknown guest 'vax'" "$runner" --vm vax
check 'a pattern without a match' refuses "'nope' matches no case" "$runner" good nope
check 'a missing kernel' refuses 'cannot read the kernel image' "$runner" --vm arm64 --kernel nope
check 'a file that is no kernel' refuses 'not a kernel image' "$runner" --vm arm64 --kernel COPYING
check 'a kernel without a guest' refuses 'need --vm' "$runner" --kernel COPYING
check 'a shell without a guest' refuses 'need --vm' "$runner" --shell
check 'a shell with cases' refuses 'selects no cases' "$runner" --vm arm64 --shell good
check 'one debugger for two guests' refuses 'for one guest' "$runner" --vm arm64 --gdb --jobs 2
check 'a console that cannot be kept' refuses 'cannot write the console to .*: No such' \
	"$runner" --vm arm64 --console "$tmp/missing/console"
check 'missing modules' refuses 'cannot read the modules at nope' "$runner" --vm arm64 --modules nope
check 'a tree without modules' refuses 'docs holds no modules' "$runner" --vm arm64 --modules docs
check 'a file that is no module' refuses 'nor a module' "$runner" --vm arm64 --modules COPYING
check 'a bad number' refuses 'whole number' "$runner" --repeat 0
check 'an empty value' refuses 'not an empty string' "$runner" --require ''
check 'a mistyped case, by hand' binary_refuses 'matches no case' "$binary" -r nope
check 'a bad setting, by hand' binary_refuses "unknown requirement 'hardwar'" \
	env PMU_SELFTESTS_REQUIRE=hardwar "$binary"
finish

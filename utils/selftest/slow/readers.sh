# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Other readers of TAP get our totals, from the runner and from a binary by itself.
# needs: perl python3 python3-tap python3-more-itertools python3-yaml
. utils/selftest/lib/check.sh || exit

linux=$(utils/deps/kernel_tree.sh) || exit 1
build_plain all self
printf 'case: bad.fails_in\nfailure: check counts\nreason: known\n' >"$tmp/known"
export PMU_SELFTESTS_TIMEOUT=1 PMU_SELFTESTS_KNOWN_ISSUES="$tmp/known"
fixtures=$plain/self/fixtures

# Each of these reads $tmp/run.tap, and prints how many passed, failed and were skipped.
our_totals() {
	awk -F '[ :]' '/^# Totals/ { print $5 + $9 + $11, $7, $13 }' "$tmp/run.tap"
}

read_by_perl() {
	perl -MTAP::Parser -e '
		$p = TAP::Parser->new({ source => $ARGV[0] }); $p->run;
		die join "\n", $p->parse_errors if $p->parse_errors;
		printf "%d %d %d\n", $p->passed - $p->skipped, scalar $p->failed, scalar $p->skipped
	' "$tmp/run.tap"
}

read_by_python() {
	/usr/bin/python3 -c '
import sys, tap.parser
lines = list(tap.parser.Parser().parse_file(sys.argv[1]))
assert not [line for line in lines if line.category == "unknown"]
tests = [line for line in lines if line.category == "test"]
print(sum(t.ok and not t.skip for t in tests), sum(not t.ok for t in tests), sum(t.skip for t in tests))
' "$tmp/run.tap"
}

# It eats all memory on some input.
read_by_kunit() {
	PYTHONDONTWRITEBYTECODE=1 prlimit --as=1000000000 timeout 60 /usr/bin/python3 \
		"$linux/tools/testing/kunit/kunit.py" parse "$tmp/run.tap" >"$tmp/kunit"
	! grep -E 'errors: |crashed: ' "$tmp/kunit" || return
	for kind in passed failed skipped; do
		sed -n "s/.*Testing complete.* $kind: \\([0-9]*\\).*/\\1/p" "$tmp/kunit" | grep . || echo 0
	done | paste -sd ' '
}

# agree PROVE-STATUS COMMAND...
agree() {
	verdict=$1
	shift
	"$@" >"$tmp/run.tap"
	for reader in perl python kunit; do
		theirs=$(read_by_$reader)
		[ "$theirs" = "$(our_totals)" ] || fail "$reader has '$theirs', we have '$(our_totals)'"
	done
	program=$1
	shift
	exits "$verdict" prove --norc --exec '' "$program" :: "$@"
	prints "Tests=$(our_totals | awk '{ print $1 + $2 + $3 }'),"
	lacks 'Parse errors'
}

# both_ways PROVE-STATUS CASE...
both_ways() {
	verdict=$1
	shift
	# shellcheck disable=SC2046
	agree "$verdict" "$fixtures/honest/cases" $(printf -- '-r %s ' "$@")
	export PMU_SELFTESTS_TESTS="$fixtures"
	# shellcheck disable=SC2046
	agree "$verdict" "$plain/pmu-selftests" $(printf 'honest/cases:%s ' "$@")
}

check 'passes and a known issue' both_ways 0 good.task_clock.passes bad.fails_in_a_child
check 'nothing but skips' both_ways 0 global.skips global.skips_in_the_harness_way
check 'a failure' both_ways 1 good.task_clock.passes bad.fails global.skips
check 'a crash' both_ways 1 bad.crashes good.task_clock.passes
check 'a timeout' both_ways 1 global.hangs good.task_clock.passes
check 'forged results' both_ways 1 bad.prints_results good.task_clock.passes
unset PMU_SELFTESTS_TIMEOUT PMU_SELFTESTS_KNOWN_ISSUES
check 'the suite' agree 0 "$plain/pmu-selftests" --shard 1/4
finish

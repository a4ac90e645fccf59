# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# run_tests.sh as a user starts it, with the newest harness at hand.
. utils/selftest/lib/check.sh || exit

build_plain suite

runs_through_a_symlink() {
	mkdir "$tmp/bin"
	ln -s "$PWD/run_tests.sh" "$tmp/link"
	ln -s ../link "$tmp/bin/pmu-selftests"
	cd "$tmp" || exit
	exits 0 bin/pmu-selftests --list time/bracket
	prints '^time/bracket:'
}

# skips_quietly COMMAND...: Linux 7.3's harness follows any skip with a line of advice.
skips_quietly() {
	"$@" >"$tmp/out" 2>"$tmp/err"
	prints '^# Totals: .* skip:[1-9]'
	lacks 'skipped test\(s\) detected'
}

check 'a symlink to run_tests.sh works from elsewhere' runs_through_a_symlink
check "the runner's log has no advice from the harness" skips_quietly ./run_tests.sh driver/arm_pmu
check "nor has a binary's" skips_quietly "$plain/tests/driver/arm_pmu"
finish

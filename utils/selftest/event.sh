# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# needs: libpfm4-dev
# --event NAME, with events that every machine has.
. utils/selftest/lib/check.sh || exit

build_plain suite
runner=$plain/pmu-selftests

rules_hold_on() {
	exits 0 "$runner" --event "$1"
	prints '^ok .* enable/toggle:toggle.event.windows_add_up_and_freeze_between$'
	prints '^ok .* advertised/pmus:pmus.event.obey_the_basic_rules$'
	prints '^ok .*any.event.count_is_linear # SKIP needs an event with a known count'
	! grep '^ok ' "$tmp/out" | grep -vF .event. || fail 'a case of another source ran'
}

names_do_not_depend_on_the_event() {
	"$runner" --list --event cycles >"$tmp/cycles"
	exits 0 "$runner" --list --event faults
	cmp "$tmp/out" "$tmp/cycles" || fail 'the lists differ'
	exits 0 "$runner" --list
	lacks '\.event\.'
}

refuses_bad_names() {
	refuses "unknown name 'fautls'; the nearest is 'faults'" "$runner" --event fautls
	refuses 'cannot encode' "$runner" --event iTLB-stores
	refuses 'one event' "$runner" --event cs,faults
	refuses 'the rules set them' "$runner" --event cs:D
	exits 1 env PMU_SELFTESTS_EVENT=fautls "$plain/tests/enable/toggle"
	grep -q 'unknown name' "$tmp/err" || fail 'no reason'
}

missing_event_is_no_pass() {
	exits 4 "$runner" --event software/config=999/u enable/toggle
	prints 'SKIP the kernel rejects'
}

runs_by_hand() {
	exits 0 env PMU_SELFTESTS_EVENT=minor-faults "$plain/tests/reset/single"
	prints '^ok 2 reset/single:single.event.stopped$'
}

only_the_runner_links_libpfm() {
	nm "$runner" | grep -q pfm_initialize || fail 'the runner has no libpfm'
	! nm "$plain/tests/enable/toggle" | grep pfm_ || fail 'a test links libpfm'
}

check 'the rules hold on page faults' rules_hold_on ' Page-Faults '
check 'the rules hold on a clock' rules_hold_on task-clock:u
check 'case names do not depend on the event' names_do_not_depend_on_the_event
check 'a bad name is one line and status 2' refuses_bad_names
check 'an event that the kernel lacks skips everything' missing_event_is_no_pass
check 'a binary takes the event by hand' runs_by_hand
check 'libpfm stays out of the tests' only_the_runner_links_libpfm
finish

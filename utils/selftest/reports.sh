# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# The header, shards, known-issues files and report files. slow/pages.sh has the browser and schema.
# needs: libxml2-utils
. utils/selftest/lib/check.sh || exit

build_plain all
build_sanitized
export PMU_SELFTESTS_TESTS="$sanitized/self/fixtures"
runner=$sanitized/pmu-selftests

begins_with_the_target() {
	exits 0 "$@"
	[ "$(sed -n '3,9s/:.*//p' "$tmp/out" | tr -d '#\n')" = \
		' suite kernel cpu pmus counters hypervisor paranoid' ] || fail 'no header after the plan'
	[ "$(grep -c '^# suite: ' "$tmp/out")" = 1 ] || fail 'more than one header'
	prints "^# suite: $("$runner" --version)"
	grep -Fq "# kernel: $(uname -srm) " "$tmp/out" || fail 'another kernel'
	prints "^# paranoid: $(cat /proc/sys/kernel/perf_event_paranoid);"
	prints '^# pmus: .*software'
}

shards_add_up() {
	export PMU_SELFTESTS_TESTS="$plain/tests"
	"$plain/pmu-selftests" --list | sort >"$tmp/whole"
	for shards in 1 2 7; do
		for shard in $(seq $shards); do
			"$plain/pmu-selftests" --list --shard "$shard/$shards" >"$tmp/shard$shard"
			wc -l <"$tmp/shard$shard"
		done | sort -n >"$tmp/sizes"
		sort "$tmp"/shard? | cmp - "$tmp/whole" || fail "$shards shards are not the whole"
		[ $(($(tail -n 1 "$tmp/sizes") - $(head -n 1 "$tmp/sizes"))) -le 1 ] || fail uneven
	done
}

# xml_is XPATH VALUE
xml_is() {
	seen=$(xmllint --xpath "string($1)" "$tmp/r.xml") || fail 'not XML'
	[ "$seen" = "$2" ] || fail "$1 is '$seen', not '$2'"
}

junit_agrees() {
	exits 1 "$runner" --junit "$tmp/r.xml" good. global.skips honest/cases:bad.fails bad.crashes
	xml_is 'concat(//testsuite/@tests, " ", //testsuite/@failures, " ", //testsuite/@skipped)' '6 2 2'
	xml_is 'concat(count(//testcase), " ", count(//failure), " ", count(//skipped))' '6 2 2'
	xml_is '//skipped/@message' 'lacks a thing'
	xml_is 'contains(//failure/@message, "expected 5 to 6, got 4")' true
	xml_is '//property[@name="kernel"]/@value' "$(sed -n 's/^# kernel: //p' "$tmp/out")"
}

junit_keeps_text() {
	exits 1 "$runner" --junit "$tmp/r.xml" prints_markup
	xml_is '//failure/@message' "$(printf '<script>document.title="x"</script> ]]> &amp; \303\251 \357\277\275 \357\277\275')"
}

junit_names_what_did_not_run() {
	exits 1 "$runner" --fail-fast --junit "$tmp/r.xml" bad.fails_twice bad.crashes
	xml_is 'concat(count(//failure), " ", //skipped/@message)' '1 not run, as the run ended early'
}

values_go_to_the_page_alone() {
	exits 1 "$runner" good.task_clock bad.fails_twice
	mv "$tmp/out" "$tmp/without"
	exits 1 "$runner" --html "$tmp/r.html" good.task_clock bad.fails_twice
	cmp "$tmp/out" "$tmp/without" || fail 'the report changes the TAP'
	grep -q '<i style="left:50.0%" title="2, expected 2">' "$tmp/r.html" || fail 'no dot inside'
	grep -q '<i class="out" .* title="4, expected 5 to 6">' "$tmp/r.html" || fail 'no dot outside'
}

only_the_old_report_is_left() {
	[ "$(ls -A "$tmp/kept")" = r.html ] || fail 'a temporary file is left'
	[ "$(cat "$tmp/kept/r.html")" = old ] || fail 'the old report is damaged'
}

is_whole_or_absent() {
	mkdir "$tmp/kept"
	echo old >"$tmp/kept/r.html"
	exits 2 prlimit --fsize=2000 "$runner" --html "$tmp/kept/r.html" good.task_clock
	grep -q 'cannot write the report .*File too large' "$tmp/err" || fail 'no cause'
	only_the_old_report_is_left
	exits 124 timeout 1 "$runner" --html "$tmp/kept/r.html" global.hangs
	only_the_old_report_is_left
}

follows_a_link() {
	: >"$tmp/target"
	ln -s target "$tmp/link"
	exits 0 "$runner" --html "$tmp/link" good.task_clock
	[ -L "$tmp/link" ] && grep -q '</html>' "$tmp/target"
}

applies_known_issues() {
	printf ' # mine\r\n\r\ncase: bad.fails \r\nfailure:  sums are large\r\nreason: known\r\n' >"$tmp/known"
	printf 'case: gone/*\r\nfailure: x\r\nreason: y\r\n' >>"$tmp/known"
	exits 1 "$runner" --known-issues "$tmp/known" honest/cases:bad.fails bad.fails_twice
	prints '^ok 1 honest/cases:bad.fails # XFAIL known$'
	prints '^not ok 2 honest/cases:bad.fails_twice'
	[ "$(cat "$tmp/err")" = "$tmp/known:6: this entry matches no case" ] || fail 'no warning'
	echo 'oops' >>"$tmp/known"
	refuses 'known:9: expected' "$runner" --known-issues "$tmp/known"
}

check "the runner's header" begins_with_the_target "$runner" good. global.skips
check "a binary's header" begins_with_the_target "$PMU_SELFTESTS_TESTS/honest/cases" -f good
check 'shards add up' shards_add_up
for shard in 0/2 3/2 2 1/0 a/b 1/2/3; do
	check "--shard $shard" refuses 'shard' "$runner" --shard $shard
done
check 'more shards than cases' refuses 'too few for 3 shards' "$runner" --shard 1/3 good.
check 'JUnit agrees with the TAP' junit_agrees
check 'JUnit keeps text as text' junit_keeps_text
check 'JUnit after a bail-out' junit_names_what_did_not_run
check 'values go to the page alone' values_go_to_the_page_alone
check 'a report is whole or absent' is_whole_or_absent
check 'a report through a link' follows_a_link
check 'a missing directory' refuses 'No such file' "$runner" --junit "$tmp/none/r.xml"
check 'a directory in place of a file' refuses 'not a regular file' "$runner" --html "$tmp"
check 'an unwritable directory' refuses 'cannot write the report' "$runner" --html /proc/r.html
check 'a report over the TAP' refuses 'the TAP goes there' "$runner" --html "$tmp/out"
check 'two reports in one file' refuses 'same file' "$runner" --html "$tmp/r" --junit "$tmp/./r"
check 'a known-issues file' applies_known_issues
check 'an endless known-issues file' refuses 'larger than 1 MiB' "$runner" --known-issues /dev/zero
finish

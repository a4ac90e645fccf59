# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# The reports in their readers: JUnit against Jenkins's schema, and the page in Chromium.
# needs: chromium libxml2-utils python3-junitparser
# needs: gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-system-arm
. utils/selftest/lib/check.sh || exit

schema=$(utils/deps/junit_schema.sh) || exit 1
build_plain all self

printf 'case: bad.fails_in\nfailure: check counts\nreason: <img src=x> & "so"\n' >"$tmp/known"
PMU_SELFTESTS_TESTS=$plain/self/fixtures "$plain/pmu-selftests" --known-issues "$tmp/known" \
	--junit "$tmp/made.xml" --html "$tmp/made.html" good. global.skips bad. >"$tmp/made.tap"
./run_tests.sh --vm arm64 --junit "$tmp/guest.xml" --html "$tmp/guest.html" \
	multiplex/share counting/exact >"$tmp/guest.tap"

junit_is_read() {
	xmllint --noout --schema "$schema" "$tmp/$1.xml" || exit 1
	exits 0 /usr/bin/python3 -c '
import sys, junitparser
cases = [case for suite in junitparser.JUnitXml.fromfile(sys.argv[1]) for case in suite]
print(len(cases), sum(not c.is_passed and not c.is_skipped for c in cases), sum(c.is_skipped for c in cases))
' "$tmp/$1.xml"
	prints "^$(grep -Ec '^(not )?ok ' "$tmp/$1.tap") $(grep -c '^not ok ' "$tmp/$1.tap") $(grep -c '^ok .* # SKIP' "$tmp/$1.tap")\$"
}

# A second page loads the report in a frame, and asks the browser what it has made of it.
browse() {
	cat >"$tmp/look.html" <<-EOF
		<!DOCTYPE html><meta charset="utf-8"><script src="file://$PWD/utils/selftest/lib/look.js"></script>
		<pre></pre><iframe width="1200" src="$1.html" onload="look(this.contentDocument)"></iframe>
	EOF
	timeout 120 chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
		--user-data-dir="$tmp/chromium" --allow-file-access-from-files --dump-dom \
		"file://$tmp/look.html" 2>"$tmp/err" | sed -n '/<pre>/,/<\/pre>/p' >"$tmp/out"
	prints "^cells: $(grep -Ec '^(not )?ok ' "$tmp/$1.tap")\$"
	prints '^foreign elements: 0$'
	prints '^dead links: 0$'
	prints '^misplaced dots: 0$'
	prints '^too wide: false$'
}

shows_failures_first() {
	browse made
	prints '^title: FAIL: pmu-selftests$'
	prints '^sections: Failed, Known issues, Skipped, Rules and sources, Multiplexing, Measured values$'
	prints '^summary: 2 broken: the floor gave way$'
	prints '^summary: 2 lacks a thing$'
	prints '^summary: 1 &lt;img src=x&gt; &amp; "so"$'
	prints '^text: &lt;script&gt;document.title="x"&lt;/script&gt; ]]&gt; &amp;amp; é'
	prints '^row: good.passes: task_clock PASS, cpu_clock PASS$'
	prints '^dots outside: [1-9]'
}

plots_a_guest() {
	browse guest
	prints '^title: PASS: pmu-selftests$'
	prints '^row: discrete.slope_is_exact: instructions PASS, branches SKIP, page_faults PASS, watchpoint PASS$'
	prints '^dots inside: [1-9][0-9]'
	prints '^dots outside: 0$'
	# Eight events on six counters.
	prints '^shares: multiplex/share:share.instructions.counters_are_shared_out 0\.7[45]$'
}

check 'JUnit of every kind of result' junit_is_read made
check 'JUnit of a guest' junit_is_read guest
check 'the page of a failed run' shows_failures_first
check 'the page of a guest' plots_a_guest
finish

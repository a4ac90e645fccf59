# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# pmu compare, on logs as people save them. slow/board.sh and slow/kselftest.sh add real ones.
# needs: bsdutils jq
. utils/selftest/lib/check.sh || exit

build_sanitized
export PMU_SELFTESTS_TESTS="$sanitized/self/fixtures"
pmu=$sanitized/pmu

# log VERDICT...: a run whose nth case has the nth verdict; "-" leaves the case out.
log() {
	printf 'TAP version 13\n1..%d\n' "$(printf '%s\n' "$@" | grep -vc -e -)"
	printf '# suite: pmu-selftests 1\n# kernel: Linux 6.12\n'
	index=0 number=0
	for verdict; do
		index=$((index + 1))
		[ "$verdict" != - ] || continue
		number=$((number + 1))
		printf '# RUN a/b:c.%d\n#   | ok 1 a/b:forged\n' $index
		case $verdict in
		PASS) echo "ok $number a/b:c.$index" ;;
		FAIL) echo "not ok $number a/b:c.$index" ;;
		*) echo "ok $number a/b:c.$index # $verdict a \"reason\"" ;;
		esac
	done
	echo '# Totals: pass:0 fail:0 xfail:0 xpass:0 skip:0 error:0'
}

# changes OLD NEW STATUS LIST
changes() {
	log PASS "$1" >"$tmp/a"
	log PASS "$2" >"$tmp/b"
	exits "$3" "$pmu" compare --json "$tmp/a" "$tmp/b"
	lists=$(jq -r 'to_entries[] | select(.value | arrays | .[].name == "a/b:c.2").key' "$tmp/out")
	[ "$lists" = "$4" ] || fail "it is in '$lists'"
}

log PASS PASS PASS FAIL PASS >"$tmp/old"
log PASS FAIL SKIP PASS - >"$tmp/new"
"$pmu" compare "$tmp/old" - <"$tmp/new" >"$tmp/clean"

tells_each_kind() {
	exits 1 "$pmu" compare "$tmp/old" "$tmp/new"
	prints '^  a/b:c.2  PASS -> FAIL$'
	prints '^  a/b:c.3  PASS -> SKIP: a "reason"$'
	prints '^  a/b:c.5  PASS -> absent$'
	prints '^FAIL: 1 newly failing, 2 no longer run, 1 mended, 1 unchanged$'
}

# reads_alike SED-SCRIPT
reads_alike() {
	sed -E "$1" "$tmp/new" >"$tmp/saved"
	! cmp -s "$tmp/saved" "$tmp/new" || fail 'the script changes nothing'
	exits 1 "$pmu" compare "$tmp/old" - <"$tmp/saved"
	diff "$tmp/clean" "$tmp/out"
}

# The message may come after any byte of a result.
reads_cut_results() {
	for column in $(seq 1 22); do
		reads_alike "/^(not )?ok/s/^.{$column}/&[   12.000001] perf: ok 3\\r\\n$1[   12.000002] more\\r\\n$1/; s/^/$1/" ||
			fail "after byte $column"
	done
}

reads_a_terminal() {
	set -- "$sanitized/pmu-selftests" good. global.skips bad.crashes
	"$@" >"$tmp/piped"
	TERM=xterm script -qc "env -u NO_COLOR $*" "$tmp/terminal" >/dev/null
	grep -q "$(printf '\033')" "$tmp/terminal" || fail 'no colour'
	exits 0 "$pmu" compare "$tmp/piped" "$tmp/terminal"
	prints ' 4 unchanged$'
}

reads_shards() {
	"$sanitized/pmu-selftests" good. global.skips >"$tmp/whole"
	for shard in 1 2 3; do
		"$sanitized/pmu-selftests" --shard $shard/3 good. global.skips
	done >"$tmp/shards"
	exits 0 "$pmu" compare "$tmp/whole" "$tmp/shards"
	prints ' 4 unchanged$'
}

no_cut_log_passes() {
	log SKIP >"$tmp/whole"
	for size in $(seq 0 $(($(wc -c <"$tmp/whole") - 2))); do
		head -c "$size" "$tmp/whole" >"$tmp/cut"
		! "$pmu" compare "$tmp/cut" "$tmp/whole" >"$tmp/out" 2>&1 || fail "$size bytes pass"
		prints truncated
	done
}

# is_truncated SED-SCRIPT SIGN
is_truncated() {
	sed "$1" "$tmp/old" >"$tmp/cut"
	exits 1 "$pmu" compare "$tmp/cut" "$tmp/cut"
	prints "truncated: $2"
}

reads_a_long_log() {
	for failing in 0 77777; do
		awk -v failing=$failing 'BEGIN {
			print "1..100000"
			for (i = 1; i <= 100000; i++)
				print (i == failing ? "not ok" : "ok"), i, "area/binary:rule.test" i
		}' >"$tmp/long$failing"
	done
	exits 1 "$pmu" compare "$tmp/long0" "$tmp/long77777"
	prints '^FAIL: 1 newly failing, 0 no longer run, 0 mended, 99999 unchanged$'
}

check 'each kind of change' tells_each_kind
while read -r old new status list; do
	check "$old to $new" changes "$old" "$new" "$status" "$list"
done <<-EOF
	PASS PASS 0
	PASS XPASS 0
	SKIP - 0
	PASS FAIL 1 new_failures
	XFAIL FAIL 1 new_failures
	- FAIL 1 new_failures
	PASS SKIP 1 no_longer_run
	FAIL SKIP 1 no_longer_run
	XFAIL - 1 no_longer_run
	FAIL PASS 0 mended
	XFAIL XPASS 0 mended
	FAIL FAIL 0 still_failing
	PASS XFAIL 0 new_known_issues
	SKIP PASS 0 newly_run
EOF
check 'CRLF' reads_alike 's/$/\r\r/'
# shellcheck disable=SC2016
check 'CR alone' reads_alike ':a; N; $!ba; s/\n/\r/g'
check "the kernel's timestamps" reads_alike 's/^/[   12.345678] /'
check "a terminal server's timestamps" reads_alike 's/^/[2026-01-02 03:04:05.678] /; s/$/\r/'
check "a CI server's timestamps" reads_alike 's/^/2026-01-02T03:04:05.6789012Z /'
check 'the journal' reads_alike 's/^/Jan 02 03:04:05 board sh[71]: /'
check 'colour' reads_alike 's/^(not ok|ok)?/\x1b[1;32m&\x1b(B\x1b[m/'
check "kselftest's prefix" reads_alike 's/^/# /'
check 'kernel messages' reads_alike 's/$/\n[    1.000000] perf: interrupt took too long/'
check 'KUnit at boot' reads_alike '1s/^/[ 0.1] KTAP version 1\n[ 0.1] 1..9\n[ 0.2] not ok 1 list\n/'
check 'noise on the line' reads_alike '1s/^/\xff\x00\xfe\n/'
check 'a message within a result' reads_cut_results ''
check 'the same, with timestamps' reads_cut_results '[03:04:05] '
check 'a terminal' reads_a_terminal
check 'shards' reads_shards
check 'no cut log passes' no_cut_log_passes
check 'a lost beginning' is_truncated 1,7d 'no plan'
check 'a lost line' is_truncated '/^ok 2/d' 'line 2 plans 5 results, but 4 follow'
check 'a bail-out' is_truncated '/^ok 5/s/.*/Bail out! a case failed/' 'the run bailed out'
check '100,000 lines' reads_a_long_log
cat "$tmp/old" "$tmp/new" >"$tmp/both"
truncate -s 1G "$tmp/huge"
check 'two runs in a file' refuses 'keep one run in a file' "$pmu" compare "$tmp/old" "$tmp/both"
check 'too large a file' refuses 'larger than 256 MiB' "$pmu" compare "$tmp/old" "$tmp/huge"
check 'no log' refuses 'holds no result' "$pmu" compare COPYING "$tmp/old"
check 'no file' refuses 'cannot read nope' "$pmu" compare "$tmp/old" nope
check 'a folder' refuses 'Is a directory' "$pmu" compare "$tmp/old" "$tmp"
check 'one log' refuses 'needs two logs' "$pmu" compare "$tmp/old"
finish

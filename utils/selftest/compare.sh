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
		echo '#   void attempt 1: expected 1..2'
		case $verdict in
		PASS) echo "ok $number a/b:c.$index" ;;
		FAIL) echo "not ok $number a/b:c.$index" ;;
		*) echo "ok $number a/b:c.$index # $verdict a \"reason\"" ;;
		esac
	done
	printf '# Failed:\n#      1  a/b:c.1: not ok 1 a/b:c.1\n# Totals:'
	for verdict in pass fail xfail xpass skip; do
		printf ' %s:%d' $verdict "$(printf '%s\n' "$@" | grep -cix $verdict)"
	done
	echo ' error:0'
}

# binary NUMBER OUTCOME VERDICT...: kselftest's lines for a binary. OUTCOME is as "not ok # exit=1".
binary() {
	name="selftests: pmu: a_b$1" result="${2%ok*}ok $1" directive=${2#*ok} file=b$1
	shift 2
	printf '# timeout set to 600\n# %s\n' "$name"
	[ $# = 0 ] || log "$@" | sed "s/^/# /; s|a/b:|a/$file:|"
	echo "$result $name$directive"
}

# kselftest OUTCOME VERDICT...: a run of two binaries. The arguments are for the second.
kselftest() {
	printf 'TAP version 13\n1..2\n'
	binary 1 ok PASS
	binary 2 "$@"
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

lists_each_kind() {
	exits 1 "$pmu" compare "$tmp/old" "$tmp/new"
	prints '^  a/b:c.2  PASS -> FAIL$'
	prints '^  a/b:c.3  PASS -> SKIP: a "reason"$'
	prints '^  a/b:c.5  PASS -> absent$'
	prints '^FAIL: 1 newly failing, 2 no longer run, 1 fixed, 1 unchanged$'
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

# A message without a timestamp cannot be cut out.
no_split_failure_passes() {
	log PASS PASS >"$tmp/a"
	for column in $(seq 1 15); do
		log PASS FAIL | sed -E "/^not ok/s/^.{$column}/&hrtimer: interrupt took 9 ns\\n/" >"$tmp/b"
		exits 1 "$pmu" compare "$tmp/a" "$tmp/b"
	done
}

# has_problem REGEX: the log on standard input fails, even against itself.
has_problem() {
	cat >"$tmp/bad"
	exits 1 "$pmu" compare "$tmp/bad" "$tmp/bad"
	prints "^  This log is $1"
	exits 1 "$pmu" compare --json "$tmp/bad" "$tmp/bad"
	jq -e '.new.truncated and (.passed | not)' "$tmp/out"
}

# is_damaged SED-SCRIPT REGEX
is_damaged() {
	sed "$1" "$tmp/old" | has_problem "$2"
}

# is_unexplained REGEX OUTCOME VERDICT...
is_unexplained() {
	problem=$1
	shift
	kselftest "$@" | has_problem "$problem"
}

# reads_kselftest SED-SCRIPT
reads_kselftest() {
	kselftest 'not ok # exit=1' SKIP FAIL >"$tmp/a"
	sed "$1" "$tmp/a" >"$tmp/b"
	exits 0 "$pmu" compare "$tmp/a" "$tmp/b"
	prints '^  a/b2:c.2  FAIL -> FAIL$'
	prints ' 2 unchanged$'
}

# Linux 7.3's run_kselftest.sh has one plan for all collections, and totals.
reads_other_collections() {
	{
		printf 'TAP version 13\n1..3\n# selftests: powerpc/pmu: x\n'
		echo 'not ok 1 selftests: powerpc/pmu: x # exit=1'
		binary 2 'ok # SKIP' SKIP
		printf '# selftests: rtc: y\n# 1..2\n# ok 1 y\nok 3 selftests: rtc: y\n'
		echo '# Totals: pass:1 fail:1 xfail:0 xpass:0 skip:1 error:0'
	} >"$tmp/a"
	exits 0 "$pmu" compare "$tmp/a" "$tmp/a"
	sed '$s/fail:1/fail:2/' "$tmp/a" | has_problem inconsistent
}

knows_a_renamed_collection() {
	kselftest 'ok # XFAIL' | sed 's/ pmu:/ perf:/' | has_problem incomplete
}

# no_cut_kselftest_passes SED-SCRIPT
no_cut_kselftest_passes() {
	kselftest ok PASS | sed "$1" >"$tmp/whole"
	for lines in $(seq 1 $(($(wc -l <"$tmp/whole") - 1))); do
		head -n "$lines" "$tmp/whole" >"$tmp/cut"
		! "$pmu" compare "$tmp/cut" "$tmp/cut" >"$tmp/out" 2>&1 || fail "$lines lines pass"
		prints truncated
	done
}

# As "make run_tests" of Linux 7.3.
asks_for_a_plan() {
	kselftest ok PASS | sed 1,2d >"$tmp/whole"
	has_problem 'possibly truncated: .*run_kselftest.sh' <"$tmp/whole"
	binary 1 ok PASS >"$tmp/cut"
	exits 1 "$pmu" compare "$tmp/whole" "$tmp/cut"
	prints '^  a/b2:c.1  PASS -> absent$'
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
	prints '^FAIL: 1 newly failing, 0 no longer run, 0 fixed, 99999 unchanged$'
}

check 'each kind of change' lists_each_kind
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
check 'docker build' reads_alike 's/^/#12 3.456 /'
check 'syslog' reads_alike 's/^/Jan  2 03:04:05 board kernel: [   12.345678] /'
check 'log levels' reads_alike 's/^/<6>[    1.200000] /'
check 'two timestamps' reads_alike 's/^/[03:04:05] [   12.345678] /'
check "a CI server's marks" reads_alike 's/^/##[debug]job#a | /'
check "LAVA's quotes" reads_alike 's/.*/- {"lvl": "target", "msg": "&"}/'
check 'each line twice' reads_alike 's/.*/&\n[   12.345678] &/'
check 'quoted results' reads_alike '/^# RUN/s/$/\n#   kernel: ok 9 a\/b:x\n# ok 9 a\/b:y\n#| ok 9 a\/b:z/'
check 'quoted results in docker' reads_alike 's/^/#12 3.456 /; /# RUN/s/$/\n#12 3.457 # not ok 9 a\/b:y/'
check 'a message like a plan' reads_alike '/^# RUN/s/$/\n[    1.000000] smp: CPUs 1..3/'
check 'a message like a result' reads_alike '/^# RUN/s/$/\n[    1.000000] ok 2 pci\/0:1 is up/'
check 'colour' reads_alike 's/^(not ok|ok)?/\x1b[1;32m&\x1b(B\x1b[m/'
check "kselftest's prefix" reads_alike 's/^/# /'
check 'kernel messages' reads_alike 's/$/\n[    1.000000] perf: interrupt took too long/'
check 'KUnit at boot' reads_alike '1s/^/[ 0.1] KTAP version 1\n[ 0.1] 1..9\n[ 0.2] not ok 1 list\n/'
check 'noise on the line' reads_alike '1s/^/\xff\x00\xfe\n/'
check 'a message within a result' reads_cut_results ''
check 'the same, with timestamps' reads_cut_results '[03:04:05] '
check 'the same, in docker' reads_cut_results '#12 3.456 '
check 'the same, in syslog' reads_cut_results 'Jan  2 03:04:05 board console: '
check 'the same, with two timestamps' reads_cut_results '[03:04:05] [   11.000000] '
check 'the same, with a log level' reads_alike 's/^not /&<4>[   12.000001] perf: late\n/'
check 'the same, without a timestamp' no_split_failure_passes
check 'a terminal' reads_a_terminal
check 'shards' reads_shards
check 'no cut log passes' no_cut_log_passes
check 'a lost beginning' is_damaged 1,7d 'truncated: no plan'
check 'a lost line' is_damaged '/^ok 2/d' 'truncated: line 2 plans 5 results, but 4 follow'
check 'a bail-out' is_damaged '/^ok 5/s/.*/Bail out! a case failed/' 'truncated: the run bailed out'
check 'a result too many' is_damaged '/^ok 5/a ok 5 a/b:c.6' 'inconsistent: .* plans 5 .* 6 follow'
check 'one result for another' is_damaged '/^ok 3/s/3/1/g' 'inconsistent: .* out of order'
check 'a lost "not"' is_damaged 's/^not /&late\n/' 'inconsistent: .* fail:1 .* results are pass:5 fail:0'
for count in pass fail xfail xpass skip error; do
	check "a wrong total of $count" is_damaged "\$s/ $count:./ $count:7/" "inconsistent: .* $count:7"
done
check 'kselftest' reads_kselftest ''
check 'kselftest in docker' reads_kselftest 's/^/#12 3.456 /'
check 'a message within kselftest' reads_kselftest 's/^# not /&[   12.000001] perf: late\n/'
check 'other collections' reads_other_collections
check 'a renamed collection' knows_a_renamed_collection
for outcome in ok 'ok # SKIP' 'ok # XFAIL' 'not ok # exit=2'; do
	check "$outcome, and no result" is_unexplained 'incomplete: .*a_b2.* no result' "$outcome"
done
check 'a crash after the totals' is_unexplained 'inconsistent: .*exit=139' 'not ok # exit=139' PASS
check 'a timeout after a failure' is_unexplained 'inconsistent: .*TIMEOUT' 'not ok # TIMEOUT 9' FAIL
check 'an XFAIL after the totals' is_unexplained 'inconsistent: .*XFAIL' 'ok # XFAIL' PASS
check 'an ok after a failure' is_unexplained 'inconsistent: .*1 of its 1' ok FAIL
check 'no cut kselftest passes' no_cut_kselftest_passes ''
check 'the same, without a plan' no_cut_kselftest_passes 1,2d
check 'kselftest without a plan' asks_for_a_plan
check '100,000 lines' reads_a_long_log
cat "$tmp/old" "$tmp/new" >"$tmp/both"
truncate -s 1G "$tmp/huge"
check 'two runs in a file' refuses 'keep one run in a file' "$pmu" compare "$tmp/old" "$tmp/both"
check 'too large a file' refuses 'larger than 256 MiB' "$pmu" compare "$tmp/old" "$tmp/huge"
check 'no log' refuses 'holds no result' "$pmu" compare COPYING "$tmp/old"
check 'no file' refuses 'cannot read nope' "$pmu" compare "$tmp/old" nope
check 'a directory' refuses 'Is a directory' "$pmu" compare "$tmp/old" "$tmp"
check 'one log' refuses 'needs two logs' "$pmu" compare "$tmp/old"
finish

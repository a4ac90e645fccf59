# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2016
# docs/abi-coverage.md has each name of the uapi header, and its patterns match cases.
. utils/selftest/lib/check.sh || exit

page=docs/abi-coverage.md
header=$plain/include/linux/perf_event.h
build_plain suite
export LC_ALL=C
set -f

# header_names HEADER
header_names() {
	gcc -fpreprocessed -dD -E -P -w "$1" >"$tmp/bare"
	{
		grep -Eow 'PERF_\w+' "$tmp/bare" |
			grep -Ev '^PERF_(MEM|BR|TXN|MAX)_|_(MAX|SHIFT|MASK)$'
		sed -n '/^struct perf_event_attr {/,/^};/p' "$tmp/bare" |
			grep -Eo '\w+\s*(:\s*[0-9]+\s*)?[,;]' | sed 's/\W.*//; s/^/attr./'
	} | sort -u
}

# column PAGE NUMBER: the words in backquotes. Those of the first get their heading's prefix.
column() {
	awk -F '|' -v column="$2" '
		/^## / { split($0, heading, "`") }
		/^\| `/ {
			count = split($(column + 1), words, "`")
			for (i = 2; i < count; i += 2)
				print (column == 1 ? heading[2] : "") words[i]
		}' "$1" | sort -u
}

# missing_names HEADER
missing_names() {
	column $page 1 >"$tmp/listed"
	header_names "$1" | comm -23 - "$tmp/listed"
}

has_each_name() {
	exits 0 missing_names "$header"
	[ ! -s "$tmp/out" ] || fail "$page lacks:"
}

notices_new_names() {
	sed 's/__reserved_1 *:/new_bit : 1, &/; s/^\tPERF_RECORD_MAX,/PERF_RECORD_NEW,&/
		s/^\t__u64\s*sig_data;/& __u64 new_field;/
		s/^#define PERF_EVENT_IOC_ID/#define PERF_EVENT_IOC_NEW 1\n&/' "$header" >"$tmp/new.h"
	exits 0 missing_names "$tmp/new.h"
	for name in attr.new_bit attr.new_field PERF_RECORD_NEW PERF_EVENT_IOC_NEW; do
		prints "^$name\$"
	done
}

patterns_match() {
	patterns=$(column $page 2)
	[ -n "$patterns" ] || fail 'the page has no patterns'
	# shellcheck disable=SC2086
	exits 0 "$plain/pmu-selftests" --list $patterns
}

gives_reasons() {
	! grep -E '^\| `[^|]*\| *\| *\|' $page || fail 'these have neither a case nor a reason'
}

check 'the page has each name of the header' has_each_name
check 'a new name would be noticed' notices_new_names
check 'each pattern matches a case' patterns_match
check 'a name without a case has a reason' gives_reasons
finish

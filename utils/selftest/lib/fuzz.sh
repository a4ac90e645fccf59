# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2154
# libFuzzer, for FUZZ_SECONDS. Sourced after check.sh.

build_plain "$plain/include/kselftest_harness.h"
mkdir "$tmp/corpus"

# fuzzer_finds_nothing MAX-LENGTH COMPILER-ARGUMENT...: runs in $tmp, on the seeds in corpus/.
fuzzer_finds_nothing() {
	max_length=$1
	shift
	exits 0 clang -std=gnu2x -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
		-D_GNU_SOURCE -I. -isystem "$plain/include" pmu/*.c "$@" -o "$tmp/fuzz"
	cd "$tmp" || exit
	exits 0 ./fuzz -seed=1 -max_len="$max_length" -timeout=5 -max_total_time="${FUZZ_SECONDS:-60}" corpus
	grep DONE "$tmp/err" >"$tmp/summary"
}

# fuzz MAX-LENGTH COMPILER-ARGUMENT...: one result, and how far the fuzzer got.
fuzz() {
	check 'the fuzzer breaks no property, and trips no sanitizer' fuzzer_finds_nothing "$@"
	[ ! -e "$tmp/summary" ] || sed 's/^/# /' "$tmp/summary"
}

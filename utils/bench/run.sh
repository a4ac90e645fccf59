#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# For make bench: prints each figure beside its peer's, and whether it meets its target.
set -eu
# shellcheck source=utils/deps/common.sh
. utils/deps/common.sh
unset MAKEFLAGS MAKELEVEL

for tool in perf hyperfine; do
	have $tool || die "the benchmarks need: sudo apt-get install linux-perf hyperfine"
done
make_scratch

# row WHAT OURS PEER PEER'S-NAME MAX-RATIO
row() {
	awk -v what="$1" -v ours="$2" -v peer="$3" -v name="$4" -v max="$5" 'BEGIN {
		printf "%-38s %8s %8s  %-17s %6.2f  %-4s %s\n", what, ours, peer, name, ours / peer,
			max, ours / peer <= max ? "met" : "MISSED"
	}'
}

bench_read() {
	"${O:?}/bench/read" >"$scratch/figures"
	read -r ours peer <"$scratch/figures"
	row 'event_read, ns' "$ours" "$peer" 'read(2)' 1.05
}

# compare_times COMMAND COMMAND: sets $ours and $peer to their median milliseconds.
compare_times() {
	hyperfine -N --warmup 10 --runs 200 --export-csv "$scratch/times.csv" \
		-n ours "$1" -n peer "$2" >/dev/null 2>&1 || die "hyperfine cannot run: $1"
	ours=$(awk -F , '$1 == "ours" { printf "%.2f", $4 * 1000 }' "$scratch/times.csv")
	peer=$(awk -F , '$1 == "peer" { printf "%.2f", $4 * 1000 }' "$scratch/times.csv")
}

bench_start() {
	compare_times "$O/pmu count -- true" 'perf stat -- true'
	row 'pmu count -- true, ms' "$ours" "$peer" 'perf stat' 0.5
}

count_many() {
	echo "$O/pmu count -e $(yes faults,cs,minor-faults,dummy | head -n $(($1 / 4)) | paste -sd ,) true"
}

# Ten times the events at ten times the cost, and a quarter more for the caches.
bench_growth() {
	compare_times "$(count_many 1000)" "$(count_many 100)"
	row 'pmu count of 1,000 events, ms' "$ours" "$peer" '100 events' 12.5
	"$O/bench/growth" >"$scratch/figures"
	read -r many_us few_us many_bytes few_bytes ours peer <"$scratch/figures"
	row 'a set of 1,000 events, us' "$many_us" "$few_us" '100 events' 12.5
	row 'a set of 1,000 events, bytes' "$many_bytes" "$few_bytes" '100 events' 12.5
	row 'enabling 1,000 ungrouped events, us' "$ours" "$peer" 'ioctl(2)' 1.05
}

bench_user_read() {
	tree=$(utils/deps/kernel_tree.sh)
	build=$(GUEST_TARGETS='libsuite.a libpmu.a' utils/guest/prepare.sh arm64 | sed -n 's/^build=//p')
	mkdir -p "${build:?}/libperf"
	make -s -C "$tree/tools/lib/perf" -j"$(nproc)" ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu- \
		OUTPUT="$build/libperf/" EXTRA_CFLAGS=-O2 "$build/libperf/libperf.a" \
		"$build/libperf/libapi.a" >"$scratch/log" 2>&1 || die "cannot build libperf: $(cat "$scratch/log")"
	aarch64-linux-gnu-gcc -O2 -static -D_GNU_SOURCE -I. -isystem "$O/include" \
		-isystem "$tree/tools/lib/perf/include" utils/bench/user_read.c "$build/libsuite.a" \
		"$build/libpmu.a" "$build/libperf/libperf.a" "$build/libperf/libapi.a" \
		-o "$scratch/user_read"
	APPEND=sysctl.kernel.perf_user_access=1 utils/boot/run.sh arm64 "$scratch/user_read" -- \
		/user_read >"$scratch/figures" || die "$(cat "$scratch/figures")"
	read -r ours value peer <"$scratch/figures"
	row 'event_read_user, instructions' "$ours" "$peer" perf_evsel__read 0.5
	row 'event_read_user_value, instructions' "$value" "$peer" perf_evsel__read 0.5
}

printf '%-38s %8s %8s  %-17s %6s  %s\n' '' ours peer '' ratio target
bench_read
bench_user_read
bench_start
bench_growth

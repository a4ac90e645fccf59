#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# run.sh [GUEST:RELEASE...]: runs the suite on these kernels, or on the whole release matrix, and
# enters the runs into utils/matrix/results. JOBS runs go at once. A run that has passed is not
# repeated until the suite changes. A RELEASE of 7.3-source is a minimal kernel, built from that.
set -eu
cd "$(dirname "$0")/../.." || exit
# shellcheck source=utils/deps/common.sh
. utils/deps/common.sh

results=${RESULTS:-utils/matrix/results}
logs=${O:-build}/matrix/$(find pmu lib tests known-issues -type f | LC_ALL=C sort | xargs cat |
	cksum | cut -d ' ' -f 1)

# newest_of_each_series GUEST FLAVOUR
newest_of_each_series() {
	utils/deps/guest_kernel.sh --list "$1" | sed -En "s/^([0-9]+\.[0-9]+)\.[0-9]+$2\$/$1:\1$2/p" | uniq
}

whole_matrix() {
	utils/deps/guest_kernel.sh --list arm64 | sed '/-/d; s/^/arm64:/' | tac
	newest_of_each_series x86_64 ''
	newest_of_each_series arm64 -rt
	newest_of_each_series arm64 -16k
	echo ppc64le:latest riscv64:latest ppc64le:7.3-source riscv64:7.3-source
}

# run_clean LOG ARGUMENT...: an earlier case can hide a defect for the rest of a boot, so each XPASS
# runs again in a guest of its own, into LOG.alone. Only a run that counts keeps that file.
run_clean() {
	log=$1
	shift
	./run_tests.sh "$@" >"$log" 2>&1 || return
	sed -n 's/^ok [0-9]* \([^ ]*\) # XPASS.*/\1/p' "$log" | while read -r name; do
		./run_tests.sh "$@" "$name" </dev/null | grep '^ok .* # XFAIL' || exit
	done >"$log.new" && mv "$log.new" "$log.alone"
}

# A line of the results: the totals, and the defects that showed or kept a case from running.
summarise() {
	printf '%s %s %s' "$1" "$2" "$(sed -n 's/^# Totals: \(.*\) error:0$/\1/p' "$3")"
	sed -En 's/^ok [^#]*# XFAIL ([a-z0-9_]+): .*/\1/p
		s/^ok [^#]*# SKIP not run without --strict, .*: ([a-z0-9_]+)$/\1/p' "$3" "$3.alone" |
		LC_ALL=C sort -u | sed 's/^/ /' | tr -d '\n'
	echo
}

# run GUEST RELEASE
run() {
	case $2 in
	*-source) image=$(utils/deps/build_kernel.sh --linux "${2%-*}" "$1") && release=$2 ;;
	*) image=$(utils/deps/guest_kernel.sh "$1" "$2" 2>/dev/null) && release=${image##*/} ;;
	esac || {
		echo "$1 $2: it cannot be had"
		return
	}
	log=$logs/$1-$release.tap
	if [ ! -e "$log.alone" ] && ! run_clean "$log" --vm "$1" --jobs 1 --kernel "$image"; then
		echo "$1 $release: see $log"
		grep -E '^not ok|^ok .* # XPASS|^Bail out|^pmu-selftests:' "$log" || true
		touch "$scratch/failed"
		return
	fi
	summarise "$1" "$release" "$log" | tee -a "$scratch/results" | cut -d ' ' -f 1-7
}

# Takes each run that no other worker has taken.
work() {
	for kernel; do
		! mkdir "$scratch/$kernel" 2>/dev/null || run "${kernel%%:*}" "${kernel#*:}"
	done
}

# shellcheck disable=SC2046
[ $# != 0 ] || set -- $(whole_matrix)
make_scratch
mkdir -p "$logs"
: >"$scratch/results"
for _ in $(seq "${JOBS:-$(nproc)}"); do
	work "$@" &
done
wait
# Releases that have left the archive keep their line.
cat "$scratch/results" "$results" | awk '!seen[$1, $2]++' | LC_ALL=C sort -V >"$scratch/merged"
cp "$scratch/merged" "$results"
[ ! -e "$scratch/failed" ] && [ -s "$scratch/results" ]

#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# run.sh GUEST...: runs the suite without known issues on Linux 7.3 with all the patches.
set -eu
cd "$(dirname "$0")/../.." || exit
# shellcheck source=utils/deps/common.sh
. utils/deps/common.sh
# shellcheck source=utils/deps/toolchain.sh
. utils/deps/toolchain.sh

out=${O:-build}/patched failed=0
for guest; do
	arch=$(architecture_of "$guest") log=$out/$guest.tap
	image=$(utils/patches/kernel.sh "$arch" "$out/$arch" utils/patches/*.patch)
	say "running the suite in $guest; the log is $log"
	./run_tests.sh --vm "$guest" --kernel "$image" --strict >"$log" || failed=1
	grep -E '^(not ok|Bail out|# Totals)' "$log" || true
	if grep -q '# SKIP.*test PMU' "$log"; then
		say "the test PMU is missing in $guest"
		failed=1
	fi
done
exit $failed

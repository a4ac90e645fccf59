# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# needs: python3 flex bison bc gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-system-arm
# A sample of the fault lab.
. utils/selftest/lib/check.sh || exit

lab=utils/lab/lab.py

finds_each_anchor() {
	exits 0 $lab list --target "$1"
	! grep -v '^pmu-selftests: ' "$tmp/err" || fail 'the survivors file names a fault that is gone'
}

selects_the_fixes() {
	exits 0 $lab list fixes
	[ "$(grep -c '^[a-z]' "$tmp/out")" = "$(cat utils/lab/faults/core/*.faults | grep -c '^.undoes ')" ] ||
		fail 'the count differs from that of the undoes lines'
}

catches_a_sample() {
	exits 0 $lab run written --every 20
	prints '^written: caught .* 0 no-boot$'
}

refuses_an_unknown_fault() {
	image=$($lab build) || fail 'no kernel'
	exits 2 ./run_tests.sh --vm arm64 --kernel "$image" --append lab_fault=none
}

covers_the_kernel() {
	exits 0 $lab coverage
	prints '^total .*\(([89][0-9]|100)\.[0-9]%\)$'
}

for target in core x86 kvm; do
	check "each anchor of the target $target is in the kernel" finds_each_anchor $target
done
check 'a pattern that matches no fault is refused' refuses 'no fault matches' $lab list no-such
check 'the pattern fixes selects each fault that undoes one' selects_the_fixes
check 'the suite catches each 20th written fault' catches_a_sample
check 'a misspelt fault does not pass for a survivor' refuses_an_unknown_fault
check 'the suite runs 80% of the lines that can run' covers_the_kernel
finish

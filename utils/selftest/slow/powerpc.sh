# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# needs: cpio qemu-system-ppc gcc-powerpc64le-linux-gnu libc6-dev-ppc64el-cross
# The kernel's powerpc PMU selftests build unedited against our event API, and run.
. utils/selftest/lib/check.sh || exit

tree=$(utils/deps/kernel_tree.sh) || exit 1
build=$(GUEST_TARGETS=libpmu.a utils/guest/prepare.sh ppc64le | sed -n 's/^build=//p')
selftests=$tmp/linux/tools/testing/selftests
programs=$(sed -n 's/^TEST_GEN_PROGS := //p' "$tree/tools/testing/selftests/powerpc/pmu/Makefile")

links_unedited() {
	mkdir -p "$selftests" "$tmp/programs"
	for part in powerpc lib.mk kselftest.h kselftest_harness.h; do
		cp -RL "$tree/tools/testing/selftests/$part" "$selftests"
	done
	echo '#include <pmu/event.h>' >"$selftests/powerpc/pmu/event.h"
	: >"$selftests/powerpc/pmu/event.c"
	for program in $programs; do
		exits 0 make -C "$selftests/powerpc/pmu" CROSS_COMPILE=powerpc64le-linux-gnu- \
			OUTPUT="$tmp/programs" USERCFLAGS="-I$PWD" USERLDFLAGS=-static \
			LDLIBS="$build/libpmu.a" "$tmp/programs/$program"
		powerpc64le-linux-gnu-nm "$tmp/programs/$program" | grep -q event_open_with_flags ||
			fail "$program does not use our library"
	done
}

# Its verdict is on the emulator's PMU. Ours is that it got as far as counting.
counts_in_the_guest() {
	utils/boot/run.sh ppc64le "$tmp/programs/count_instructions" -- /count_instructions >"$tmp/out"
	cp "$tmp/out" "$tmp/verdict"
	prints 'instructions: value +[1-9]'
	prints '^(success|failure): count_instructions'
}

check "$programs link" links_unedited
check 'count_instructions counts in the guest' counts_in_the_guest
sed 's/^/# /' "$tmp/verdict"
finish

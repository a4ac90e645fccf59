# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Each pair of compiler, libc and optimisation builds without a warning, and counts exactly.
# gcc with glibc at -O2 is what every other check runs. This one needs an x86-64 machine.
# needs: clang musl-tools gcc-i686-linux-gnu libc6-dev-i386-cross
# needs: cpio gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-system-arm
. utils/selftest/lib/check.sh || exit
. utils/selftest/lib/board.sh || exit

build_plain programs
musl=x86_64-linux-musl
musl_headers="-nostdlibinc -isystem /usr/include/$musl"
musl_headers="$musl_headers -idirafter /usr/include/x86_64-linux-gnu -idirafter /usr/include"
# All of the counting area, and a part of each other. TOOLCHAIN_SHARD=1/1 takes all.
part="--shard ${TOOLCHAIN_SHARD:-1/6}"

# builds NAME MAKE-ARGUMENT...
builds() {
	build=$plain/toolchains/$1
	shift
	exits 0 make -s -j"$(nproc)" O="$build" HEADERS="$plain/include" LIBPFM=no "$@"
	[ ! -s "$tmp/err" ] || fail 'a warning'
}

# shellcheck disable=SC2086
counts_here() {
	builds "$@"
	exits 0 "$build/pmu-selftests" counting/
	exits 0 "$build/pmu-selftests" $part
}

# Only the guest has a PMU that counts instructions.
counts_in_a_guest() {
	builds "$@" LDFLAGS='-static -s'
	mkdir "$tmp/$1"
	cp -R "$build/pmu-selftests" "$build/tests" "$tmp/$1"
	board_run "$tmp/$1" <<-EOF
		mount -t proc proc /proc
		mount -t sysfs sysfs /sys
		step exact /pmu-selftests --require hardware counting/exact
		step part /pmu-selftests --require hardware --shard ${TOOLCHAIN_SHARD:-1/16}
	EOF
	board_exits 0 exact
	board_exits 0 part
}

runs_32_bits() {
	counts_here i686 CROSS_COMPILE=i686-linux-gnu- CFLAGS=-O2 LDFLAGS='-static -s'
	prints '^# suite: .*32-bit$'
	prints '^# kernel: .* x86_64 '
}

check 'gcc, glibc, -O0, arm64' counts_in_a_guest gcc-O0 CROSS_COMPILE=aarch64-linux-gnu- CFLAGS=-O0
check 'clang, glibc, -O3, arm64' counts_in_a_guest clang-O3 CC='clang --target=aarch64-linux-gnu' \
	AR=aarch64-linux-gnu-ar CFLAGS=-O3
check 'gcc, musl, -O3' counts_here gcc-musl-O3 CC=musl-gcc CFLAGS=-O3
for level in O0 O2; do
	check "clang, musl, -$level" counts_here clang-musl-$level CC="clang --target=$musl" CFLAGS=-$level \
		CPPFLAGS="$musl_headers" LDFLAGS="-static -B/usr/lib/$musl -L/usr/lib/$musl"
done
check '32 bits on a 64-bit kernel' runs_32_bits
finish

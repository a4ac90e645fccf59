# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Finding the tools of the checks and of a guest, on a distribution that is not Debian.
. utils/selftest/lib/check.sh || exit
. utils/selftest/lib/path.sh || exit

O=$tmp/build
export XDG_CACHE_HOME="$tmp/cache"

# write_check PACKAGES
write_check() {
	printf '# %s %s\necho ok - it ran\n' needs: "$1" >"$tmp/script.sh"
}

takes_installed_tools() {
	without dpkg dpkg-query apt-get
	write_check util-linux
	exits 0 utils/check/run.sh "$tmp/script.sh"
	prints '^1 passed'
}

names_lacking_tools() {
	without dpkg dpkg-query apt-get xmllint qemu-system-aarch64
	write_check 'libxml2-utils qemu-system-arm util-linux'
	refuses 'need xmllint, qemu-system-aarch64 \(in Debian: libxml2-utils qemu-system-arm\)' \
		utils/check/run.sh "$tmp/script.sh"
}

pins_llvm() {
	without clang-format-19
	stand_in clang-format 'echo clang-format version 21.1.0'
	refuses 'lint needs clang-format 19' utils/check/llvm.sh clang-format --version
	stand_in clang-format 'echo clang-format version 19.1.7'
	exits 0 utils/check/llvm.sh clang-format --version
}

# compiler NAME MACHINE
compiler() {
	stand_in "$1" "case \$1 in -dumpmachine) echo $2 ;; *) echo /lib/libc.a ;; esac"
}

# A machine without Debian's cross compiler, whose make prints its arguments.
elsewhere() {
	without riscv64-linux-gnu-gcc
	stand_in qemu-system-riscv64 'echo "QEMU emulator version 11.1.0 (v11.1.0)"'
	stand_in make 'echo "$@"'
	compiler gcc x86_64-redhat-linux
	compiler riscv64-alpine-linux-musl-gcc riscv64-alpine-linux-musl
	"$@"
}

takes_cross_compile() {
	exits 0 env CROSS_COMPILE=riscv64-alpine-linux-musl- utils/guest/prepare.sh riscv64
	prints ' CROSS_COMPILE=riscv64-alpine-linux-musl- '
	prints '^qemu=11.1.0$'
}

takes_native_compiler() {
	compiler gcc riscv64-redhat-linux
	exits 0 utils/guest/prepare.sh riscv64
	prints ' CROSS_COMPILE= '
}

names_static_libc() {
	stand_in riscv64-linux-gnu-gcc 'echo libc.a'
	refuses 'needs a static libc for riscv64-linux-gnu-gcc' utils/guest/prepare.sh riscv64
}

# builds_runner_with PREFIX ARGUMENT...
builds_runner_with() {
	# shellcheck disable=SC2016
	stand_in make 'echo "prefix=$CROSS_COMPILE" && false'
	prefix=$1
	shift
	exits 2 env CROSS_COMPILE=riscv64-alpine-linux-musl- ./run_tests.sh "$@"
	grep -qx "prefix=$prefix" "$tmp/err" || fail 'another compiler'
}

names_make() {
	without make
	refuses 'the build needs make' ./run_tests.sh
}

check 'without dpkg, installed tools are found' takes_installed_tools
check 'without apt, lacking tools are named' names_lacking_tools
check 'lint takes one version of LLVM, by either name' pins_llvm
check 'no make is one line' names_make
check "CROSS_COMPILE is a guest's compiler" elsewhere takes_cross_compile
check "with --vm, CROSS_COMPILE is not the runner's" elsewhere builds_runner_with '' --vm riscv64
check 'without --vm, it is' elsewhere builds_runner_with riscv64-alpine-linux-musl-
check "the native compiler serves a guest of this machine's kind" elsewhere takes_native_compiler
check 'a CROSS_COMPILE that is missing' elsewhere refuses 'there is no none-gcc' \
	env CROSS_COMPILE=none- utils/guest/prepare.sh riscv64
check 'a CROSS_COMPILE for another machine' elsewhere refuses 'builds for riscv64-.*, not for arm64' \
	env CROSS_COMPILE=riscv64-alpine-linux-musl- utils/guest/prepare.sh arm64
check 'no cross compiler' elsewhere refuses 'needs riscv64-linux-gnu-gcc \(or CROSS_COMPILE=\)' \
	utils/guest/prepare.sh riscv64
check 'no static libc' elsewhere names_static_libc
finish

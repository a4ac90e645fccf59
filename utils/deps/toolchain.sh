# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2034
# The tools that build for a guest and run it. Sourced after common.sh.

# find_toolchain GUEST: sets $cross, the prefix of its compiler, which may be missing. Also sets
# $qemu, and the Debian packages $qemu_package, $gcc_package and $libc_package.
find_toolchain() {
	case $(architecture_of "$1") in
	arm64) cpu=aarch64 qemu=aarch64 qemu_package=arm libc=arm64 ;;
	ppc64le) cpu=powerpc64le qemu=ppc64 qemu_package=ppc libc=ppc64el ;;
	riscv64) cpu=riscv64 qemu=riscv64 qemu_package=riscv64 libc=riscv64 ;;
	x86_64) cpu=x86_64 qemu=x86_64 qemu_package=x86 libc=amd64 ;;
	*) die "unknown guest '$1'" ;;
	esac
	qemu=qemu-system-$qemu qemu_package=qemu-system-$qemu_package
	gcc_package=gcc-$(echo "$cpu" | tr _ -)-linux-gnu libc_package=libc6-dev-$libc-cross

	cross=${CROSS_COMPILE:-$cpu-linux-gnu-}
	if [ -n "${CROSS_COMPILE:-}" ]; then
		have "${cross}gcc" || die "CROSS_COMPILE=$cross: there is no ${cross}gcc"
		compiles_for_guest "${cross}gcc" ||
			die "CROSS_COMPILE=$cross builds for $("${cross}gcc" -dumpmachine), not for $1"
	elif ! have "${cross}gcc" && compiles_for_guest gcc; then
		# Outside Debian, the native compiler has no such prefix.
		cross=
	fi
}

compiles_for_guest() {
	"$1" -dumpmachine 2>/dev/null | sed s/^ppc/powerpc/ | grep -q "^$cpu-"
}

# The guest whose kernels and tests this one shares.
architecture_of() {
	case $1 in
	big-little | arm64-vhe | arm64-kvm) echo arm64 ;;
	skylake | sapphire-rapids | alder-lake | zen2 | zen4) echo x86_64 ;;
	*) echo "$1" ;;
	esac
}

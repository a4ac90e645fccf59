#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# prepare.sh GUEST [--kernel [RELEASE]]: cross-builds the tests, and fetches a kernel if asked.
# GUEST_TARGETS in the environment names files of the build to make instead of the tests.
# Prints qemu=VERSION, kernel=IMAGE and build=DIR for the runner.
set -eu
cd "$(dirname "$0")/../.." || exit
# shellcheck source=utils/deps/common.sh
. utils/deps/common.sh

guest=$1
case $guest in
arm64) triplet=aarch64-linux-gnu libc=arm64 qemu=aarch64 qemu_package=arm ;;
ppc64le) triplet=powerpc64le-linux-gnu libc=ppc64el qemu=ppc64 qemu_package=ppc ;;
riscv64) triplet=riscv64-linux-gnu libc=riscv64 qemu=riscv64 qemu_package=misc ;;
x86_64) triplet=x86_64-linux-gnu libc=amd64 qemu=x86_64 qemu_package=x86 ;;
*) die "unknown guest '$guest'" ;;
esac

missing=
have qemu-system-$qemu || missing=" qemu-system-$qemu_package"
if ! have $triplet-gcc || [ "$($triplet-gcc -print-file-name=libc.a)" = libc.a ]; then
	missing="$missing gcc-$(echo $triplet | tr _ -) libc6-dev-$libc-cross"
fi
[ -z "$missing" ] || die "--vm $guest needs more tools: sudo apt-get install$missing"

qemu-system-$qemu --version | sed -n '1s/.*version \([0-9.]*\).*/qemu=\1/p'
if [ "${2:-}" = --kernel ]; then
	kernel=$(utils/deps/guest_kernel.sh "$guest" "${3:-}")
	echo "kernel=$kernel"
fi

# The host's compiler and flags are not the guest's.
unset CC AR CFLAGS CPPFLAGS LDFLAGS LDLIBS MAKEFLAGS KDIR
native=${O:-build}
# An installed source is not ours to write to.
[ ! -e .installed ] || native=$cache/installed/$(pwd | cksum | cut -d ' ' -f 1)
build=$native/guest/$guest
[ -d "$build" ] || say "building the tests for $guest"
mkdir -p "$build"
libpfm=no
[ "$guest" != arm64 ] || libpfm=$(utils/deps/guest_libpfm.sh arm64)
goals=
for target in ${GUEST_TARGETS:-}; do
	goals="$goals $build/$target"
done
# shellcheck disable=SC2086
flock "$build" make -s -j"$(nproc)" O="$build" HEADERS="$native/include" \
	CROSS_COMPILE=$triplet- LDFLAGS='-static -s' LIBPFM="$libpfm" ${goals:-guest} ||
	die "the build for $guest failed"
echo "build=$(cd "$build" && pwd)"

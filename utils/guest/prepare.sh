#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# prepare.sh GUEST [--kernel [RELEASE]]: cross-builds the tests, and fetches a kernel if asked.
# GUEST_TARGETS in the environment names files of the build to make instead of the tests.
# Prints qemu=VERSION, kernel=IMAGE and build=DIR for the runner.
set -eu
cd "$(dirname "$0")/../.." || exit
# shellcheck source=utils/deps/common.sh
. utils/deps/common.sh
# shellcheck source=utils/deps/toolchain.sh
. utils/deps/toolchain.sh

guest=$(architecture_of "$1")
find_toolchain "$guest"

missing='' packages=''
# lacks WHAT PACKAGES
lacks() {
	missing="${missing:+$missing and }$1" packages="$packages $2"
}

have "$qemu" || lacks "$qemu" "$qemu_package"
if ! have "${cross}gcc"; then
	lacks "${cross}gcc (or CROSS_COMPILE=)" "$gcc_package $libc_package"
elif [ "$("${cross}gcc" -print-file-name=libc.a)" = libc.a ]; then
	lacks "a static libc for ${cross}gcc" "$libc_package"
fi
[ -z "$missing" ] || die "--vm $1 needs $missing; on Debian: sudo apt-get install$packages"

if [ "$guest" = "$1" ]; then
	version=$("$qemu" --version)
else
	version=$(utils/guest/qemu.sh "$1" --version)
fi
echo "$version" | sed -n '1s/.*version \([0-9.]*\).*/qemu=\1/p'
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
# Debian's is built for glibc.
[ "$guest" != arm64 ] || "${cross}gcc" -dumpmachine | grep -q musl ||
	libpfm=$(utils/deps/guest_libpfm.sh arm64)
goals=
for target in ${GUEST_TARGETS:-}; do
	goals="$goals $build/$target"
done
# shellcheck disable=SC2086
flock "$build" make -s -j"$(nproc)" O="$build" HEADERS="$native/include" \
	CROSS_COMPILE="$cross" LDFLAGS='-static -s' LIBPFM="$libpfm" ${goals:-guest} ||
	die "the build for $guest failed"
echo "build=$(cd "$build" && pwd)"

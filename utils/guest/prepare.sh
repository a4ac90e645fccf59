#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# prepare.sh GUEST [--kernel=[RELEASE]] [--shell] [--symbols]: cross-builds the tests, and fetches
# or builds what the options ask for. GUEST_TARGETS in the environment names files of the build to
# make instead. Prints qemu=VERSION, kernel=IMAGE, busybox=PROGRAM and build=DIR for the runner.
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
targets='init all-tests all-tests.cases'
[ "$1" != arm64 ] || targets="$targets loader"
for option; do
	case $option in
	--kernel=*)
		kernel=$(utils/deps/guest_kernel.sh "$guest" "${option#*=}")
		echo "kernel=$kernel"
		;;
	--shell)
		busybox=${PMU_SELFTESTS_BUSYBOX:-$(utils/deps/guest_busybox.sh "$guest")}
		echo "busybox=$busybox"
		targets="$targets pmu pmu-selftests"
		;;
	--symbols) targets="$targets all-tests.debug" ;;
	esac
done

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
for target in ${GUEST_TARGETS:-$targets}; do
	goals="$goals $build/$target"
done
# shellcheck disable=SC2086
flock "$build" make -s -j"$(nproc)" O="$build" HEADERS="$native/include" \
	CROSS_COMPILE="$cross" LDFLAGS='-static -s' LIBPFM="$libpfm" $goals ||
	die "the build for $guest failed"
echo "build=$(cd "$build" && pwd)"

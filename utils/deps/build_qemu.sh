#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# build_qemu.sh: prints the path of a QEMU with qemu-x86-pmu.patch, built once.
set -eu
here=$(CDPATH='' cd "$(dirname "$0")" && pwd) || exit 2
# shellcheck source=utils/deps/common.sh
. "$here/common.sh"

patch=$here/qemu-x86-pmu.patch
program=$cache/qemu-x86-pmu-$(cksum <"$patch" | cut -d ' ' -f 1)

check_tools() {
	missing=
	for tool in gcc ninja patch pkg-config python3; do
		have $tool || missing="$missing $tool"
	done
	for library in glib-2.0 zlib; do
		pkg-config --exists $library 2>/dev/null || missing="$missing $library"
	done
	[ -z "$missing" ] || die "building QEMU needs$missing; on Debian: sudo apt-get install" \
		"gcc ninja-build patch pkg-config python3-venv libglib2.0-dev zlib1g-dev"
}

unpack() {
	mkdir "$scratch/qemu" "$scratch/build"
	xzcat "$source"/qemu_*.orig.tar.xz | tar -x -C "$scratch/qemu" --strip-components=1
	# Debian's tarball has no wheels and no firmware, and these two patches do without.
	for name in disable-pycotap skip-unpack-edk2-blobs; do
		xzcat "$source"/qemu_*.debian.tar.xz | tar -xO "debian/patches/$name.patch"
	done | cat - "$patch" | patch -s -p1 -d "$scratch/qemu"
}

configure() (
	cd "$scratch/build" || exit
	../qemu/configure --target-list=x86_64-softmmu --without-default-features \
		--without-default-devices --with-devices-x86_64=pmu --enable-tcg -Doptimization=2 \
		--disable-debug-info --disable-qom-cast-debug --disable-werror --disable-download \
		--disable-install-blobs --disable-fdt --disable-docs --disable-tools
)

# Tells each tenth of the steps.
compile() {
	NINJA_STATUS='%f %t ' ninja -C "$scratch/build" qemu-system-x86_64 | tee "$scratch/log" |
		while read -r finished total _; do
			case $finished in *[!0-9]* | '') continue ;; esac
			[ $((finished % (total / 10 + 1))) != 0 ] || say "QEMU: $((100 * finished / total))%"
		done
	[ -x "$scratch/build/qemu-system-x86_64" ]
}

build() {
	check_tools
	source=$("$here/qemu_source.sh") || exit 2
	say "building QEMU with an x86 PMU; this takes minutes, once"
	unset CC CFLAGS CPPFLAGS LDFLAGS MAKEFLAGS
	export PYTHONPATH="$source/meson" PYTHONDONTWRITEBYTECODE=1
	if ! { unpack && configure; } >"$scratch/log" 2>&1 || ! compile; then
		tail -n 20 "$scratch/log" >&2
		die "the build of QEMU failed"
	fi
	mv "$scratch/build/qemu-system-x86_64" "$scratch/new"
}

cached "$program" build
echo "$program"

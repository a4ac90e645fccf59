#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# kvm_host.sh: prints the path of an initramfs with Debian's QEMU and BusyBox for arm64, made once.
set -eu
# shellcheck source=utils/deps/common.sh
. "$(dirname "$0")/common.sh"

# add FILE: a program or a library, and the libraries that it needs.
add() {
	[ ! -e "$scratch/host/lib/${1##*/}" ] || return 0
	cp -L "$1" "$scratch/host/lib"
	for library in $(readelf -d "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'); do
		add "$(find "$scratch/root" -name "$library" | head -n 1)" || return 1
	done
}

assemble() {
	archive_is_usable || die "fetching QEMU for arm64 needs apt and debian-archive-keyring"
	say "fetching Debian's QEMU for arm64"
	mkdir -p "$scratch/host/lib"
	trixie_open arm64 deb &&
		debian_apt apt-get install -y --download-only --no-install-recommends \
			-o Debug::NoLocking=yes qemu-system-arm busybox-static >/dev/null 2>&1 || return 1
	for package in "$apt_state"/archives/*.deb; do
		dpkg-deb -x "$package" "$scratch/root" || return 1
	done
	add "$scratch/root/usr/bin/qemu-system-aarch64" && add "$scratch/root/usr/bin/busybox" &&
		(cd "$scratch/host" && find . | cpio -o -H newc --quiet) >"$scratch/new"
}

for tool in cpio readelf; do
	have $tool || die "--vm arm64-kvm needs $tool; on Debian: sudo apt-get install cpio binutils"
done
cached "$cache/kvm-host.cpio" assemble || die "Debian's archive did not deliver QEMU for arm64"
echo "$cache/kvm-host.cpio"

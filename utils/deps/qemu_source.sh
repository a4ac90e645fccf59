#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# qemu_source.sh: prints the path of a directory with Debian's source package of QEMU 10.0, and a
# meson that is new enough for it. Fetched once.
set -eu
# shellcheck source=utils/deps/common.sh
. "$(dirname "$0")/common.sh"

fetch() {
	archive_is_usable || die "fetching QEMU's source needs apt and debian-archive-keyring"
	say "fetching Debian's source of QEMU"
	mkdir "$scratch/new"
	trixie_open amd64 deb deb-src &&
		(cd "$scratch/new" && debian_apt apt-get source --download-only qemu) >/dev/null 2>&1 &&
		debian_unpack meson './usr/lib/python3/*' &&
		mv "$scratch/root/usr/lib/python3/dist-packages" "$scratch/new/meson"
}

cached "$cache/qemu-source" fetch || die "Debian's archive did not deliver the source of QEMU"
echo "$cache/qemu-source"

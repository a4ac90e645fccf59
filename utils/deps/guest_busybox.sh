#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# guest_busybox.sh ARCH: prints the path of Debian's static BusyBox for that guest, fetched once.
set -eu
# shellcheck source=utils/deps/common.sh
. "$(dirname "$0")/common.sh"

fetch() {
	archive_is_usable && say "fetching Debian's BusyBox for $1" &&
		trixie_open "$(echo "$1" | sed 's/x86_64/amd64/; s/ppc64le/ppc64el/')" deb &&
		debian_unpack busybox-static '*bin/busybox' &&
		find "$scratch/root" -type f -name busybox -exec mv {} "$scratch/new" \;
}

cached "$cache/busybox-static-$1" fetch "$1" ||
	die "cannot fetch Debian's busybox-static for $1: set PMU_SELFTESTS_BUSYBOX to a static BusyBox"
echo "$cache/busybox-static-$1"

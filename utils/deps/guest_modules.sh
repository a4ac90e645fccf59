#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# guest_modules.sh IMAGE: prints a directory with modules of one of Debian's arm64 kernels, fetched
# once, to try --modules with. It has the PMU drivers in perf/, and stp.ko.xz, which needs llc.ko.xz.
set -eu
# shellcheck source=utils/deps/common.sh
. "$(dirname "$0")/common.sh"

release=$(grep -a -m 1 -o 'Linux version [0-9][^ ]*' "$1" | sed '1!d; s/.* //')

fetch() {
	archive_open arm64 && debian_unpack "linux-modules-$release" '*/kernel/*' &&
		mkdir "$scratch/new" && find "$scratch/root" \( -path '*/drivers/perf' -o \
		-name stp.ko.xz -o -name llc.ko.xz \) -prune -exec mv {} "$scratch/new" \;
}

cached "$cache/modules-$release" fetch || die "cannot fetch Debian's linux-modules-$release"
echo "$cache/modules-$release"

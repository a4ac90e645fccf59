#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# kernel_source.sh [SERIES]: prints the path of a tarball of Linux's source, by default of any series
# that the build supports. It is the newest that is installed or cached, or else the newest in
# Debian's archive, or else the 6.12 release from kernel.org.
set -eu
# shellcheck source=utils/deps/common.sh
. "$(dirname "$0")/common.sh"

wanted=${1:-}
oldest=6.12 newest=7.3
installed=${PMU_SELFTESTS_USR_SRC:-/usr/src}
url=${PMU_SELFTESTS_KERNEL_URL:-https://cdn.kernel.org/pub/linux/kernel/v6.x/linux-6.12.tar.xz}
sha256=${PMU_SELFTESTS_KERNEL_SHA256:-b1a2562be56e42afb3f8489d4c2a7ac472ac23098f1ef1c1e40da601f54625eb}

# Of the names of tarballs or packages on standard input, the series that will do, the newest first.
series() {
	sed -En 's/.*linux-(source-)?([0-9]+\.[0-9]+)(\.tar\.xz| .*)$/\2/p' |
		awk -v low="${wanted:-$oldest}" -v high="${wanted:-$newest}" '
			function rank(series, part) { split(series, part, "."); return part[1] * 1000 + part[2] }
			rank($0) >= rank(low) && rank($0) <= rank(high) { print rank($0), $0 }' |
		sort -rnu | cut -d ' ' -f 2
}

# The source is the same for each architecture, and the main guest needs this index anyway.
open_archive() {
	archive_is_usable && archive_open arm64
}

from_debian() {
	open_archive && grep -q "^linux-source-$1 " "$apt_state/kernels" || return 1
	say "fetching Debian's source of Linux $1"
	debian_unpack "linux-source-$1" "./usr/src/linux-source-$1.tar.xz" &&
		mv "$scratch/root/usr/src/linux-source-$1.tar.xz" "$scratch/new"
}

from_release() {
	if have curl; then
		curl -fsL --connect-timeout 20 -o "$scratch/new" "$url" 2>/dev/null || return 1
	elif have wget; then
		wget -q -T 20 -O "$scratch/new" "$url" 2>/dev/null || return 1
	else
		die "fetching the kernel's source needs curl or wget: install one, or $remedy"
	fi
	[ "$(sha256sum <"$scratch/new")" = "$sha256  -" ] || die "$url has the wrong checksum: $remedy"
}

fetch() {
	from_debian "$1" || { [ "$1" = "$oldest" ] && from_release; }
}

# try SERIES...: sets $tarball to that of the first that can be had.
try() {
	for one; do
		case " $tried " in *" $one "*) continue ;; esac
		tried="$tried $one" tarball=$installed/linux-source-$one.tar.xz
		[ ! -r "$tarball" ] || return 0
		tarball=$cache/linux-$one.tar.xz
		! cached "$tarball" fetch "$one" || return 0
	done
	return 1
}

remedy="set KDIR= to a Linux source tree, $oldest or later" tried=
[ -z "$wanted" ] || remedy="put it at $installed/linux-source-$wanted.tar.xz"
# shellcheck disable=SC2046
try $(printf '%s\n' "$installed"/linux-source-*.tar.xz "$cache"/linux-*.tar.xz | series) ||
	{ open_archive && try $(series <"$apt_state/kernels"); } ||
	try "${wanted:-$oldest}" || die "found no kernel source${wanted:+ of $wanted}: $remedy"
echo "$tarball"

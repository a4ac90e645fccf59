#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# guest_libpfm.sh ARCH: prints a value for make's LIBPFM: a directory with Debian's libpfm4 for that
# architecture, fetched once, or "no" if it is unavailable.
set -eu
# shellcheck source=utils/deps/common.sh
. "$(dirname "$0")/common.sh"

dir=$cache/libpfm-$1
# Without a network, each run would wait for the same answer.
failed=$dir.failed

fetch() {
	debian_open "$1" && debian_unpack libpfm4-dev './usr/*' && mkdir "$scratch/new" &&
		mv "$scratch"/root/usr/lib/*/libpfm.a "$scratch/root/usr/include/perfmon" "$scratch/new"
}

if [ -z "$(find "$failed" -mtime 0 2>/dev/null)" ] && ! (cached "$dir" fetch "$1"); then
	say "cannot fetch Debian's libpfm4-dev for $1, so the guest has no vendor events"
	touch "$failed" 2>/dev/null || true
fi
if is_intact "$dir"; then echo "$dir"; else echo no; fi

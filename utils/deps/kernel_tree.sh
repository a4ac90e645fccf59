#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# kernel_tree.sh [SERIES]: prints the path of a source tree, unpacked once. Nothing may write to it.
set -eu
# shellcheck source=utils/deps/common.sh
. "$(dirname "$0")/common.sh"

# The fault lab's x86 and KVM faults are anchored in this series.
series=${1:-6.12}
tree=$cache/linux
[ "$series" = 6.12 ] || tree=$tree-$series
if [ ! -d "$tree" ]; then
	tarball=$("$(dirname "$0")/kernel_source.sh" "$series")
	make_scratch
	say "unpacking $tarball"
	unpack_source "$tarball"
	# A concurrent build may have finished first.
	mv -T "$scratch/new" "$tree" 2>/dev/null || [ -d "$tree" ]
fi
# It is too large to have a checksum.
[ -s "$tree/Makefile" ] || die "$tree is damaged: remove it"
echo "$tree"

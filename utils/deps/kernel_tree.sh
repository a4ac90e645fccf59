#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Prints the path of the kernel's source tree, unpacked once. Nothing may write to it.
set -eu
# shellcheck source=utils/deps/common.sh
. "$(dirname "$0")/common.sh"

tree=$cache/linux
if [ ! -d "$tree" ]; then
	have xz || die "xz is missing: apt-get install xz-utils"
	tarball=$("$(dirname "$0")/kernel_source.sh")
	make_scratch
	say "unpacking $tarball"
	mkdir "$scratch/linux"
	xz -T0 -dc "$tarball" | tar -x -C "$scratch/linux" --strip-components=1 ||
		die "$tarball is damaged: remove it"
	# A concurrent build may have finished first.
	mv -T "$scratch/linux" "$tree" 2>/dev/null || [ -d "$tree" ]
fi
echo "$tree"

#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# qemu.sh GUEST ARGUMENT...: the QEMU of a guest that needs a program or a file from the cache.
set -eu
here=$(dirname "$0")
# shellcheck source=utils/deps/common.sh
. "$here/../deps/common.sh"

compile_device_tree() {
	have dtc || die "--vm $guest needs dtc; on Debian: sudo apt-get install device-tree-compiler"
	dtc -o "$scratch/new" -O dtb "$tree"
}

guest=$1
shift
if [ "$guest" = big-little ]; then
	tree=$here/big-little.dts
	blob=$cache/big-little-$(cksum <"$tree" | cut -d ' ' -f 1).dtb
	cached "$blob" compile_device_tree
	exec qemu-system-aarch64 -dtb "$blob" "$@"
fi
program=$("$here/../deps/build_qemu.sh")
# It has no firmware of its own.
for directory in $(qemu-system-x86_64 -L help); do
	set -- "$@" -L "$directory"
done
exec "$program" "$@"

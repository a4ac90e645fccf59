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

# Moves the initramfs, and a copy of the kernel, into that of a host.
exec_kvm_host() {
	host=$("$here/../deps/kvm_host.sh")
	# After the fetch, which would otherwise fall into the first boot's timeout.
	[ "$1" != --version ] || exec qemu-system-aarch64 --version
	make_scratch
	mkdir "$scratch/root"
	cp "$here/kvm_init.sh" "$scratch/root/init"
	option=
	for argument; do
		shift
		case $option in
		-kernel) cp "$argument" "$scratch/root/kernel" ;;
		-initrd) cp "$argument" "$scratch/root/initramfs" && argument=/proc/self/fd/7 ;;
		esac
		option=$argument
		set -- "$@" "$argument"
	done
	(cat "$host" && cd "$scratch/root" && find . | cpio -o -H newc --quiet) >"$scratch/both" || exit
	exec 7<"$scratch/both"
	rm -r "${scratch:?}"
	exec qemu-system-aarch64 "$@"
}

guest=$1
shift
case $guest in
arm64-vhe) exec qemu-system-aarch64 "$@" ;;
arm64-kvm) exec_kvm_host "$@" ;;
big-little)
	tree=$here/big-little.dts
	blob=$cache/big-little-$(cksum <"$tree" | cut -d ' ' -f 1).dtb
	cached "$blob" compile_device_tree
	exec qemu-system-aarch64 -dtb "$blob" "$@"
	;;
*)
	program=$("$here/../deps/build_qemu.sh")
	# It has no firmware of its own.
	for directory in $(qemu-system-x86_64 -L help); do
		set -- "$@" -L "$directory"
	done
	exec "$program" "$@"
	;;
esac

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2154
# A board with nothing but Debian's arm64 kernel and a shell. Sourced after check.sh.

# board_pack ROOT: adds the shell, and writes ROOT.cpio.
board_pack() {
	install -D "$(utils/deps/guest_busybox.sh arm64)" "${1:?}/bin/busybox"
	ln -sf busybox "$1/bin/sh"
	mkdir -p "$1/proc" "$1/sys" "$1/dev" "$1/tmp"
	chmod 1777 "$1/tmp"
	(cd "$1" && find . | cpio -o -H newc -R 0:0 --quiet) >"$1.cpio"
}

board_qemu=qemu-system-aarch64
board_machine='-M virt -cpu max,pauth=off,sve=off -m 1024 -icount shift=0,sleep=off -nic none'

# board_run ROOT [QEMU-OPTION...] <SCRIPT: the script says "step NAME COMMAND..." for each run.
board_run() {
	root=${1:?}
	shift
	{
		cat <<-'EOF'
			#!/bin/sh
			/bin/busybox --install -s /bin
			step() {
				echo "=== $1"
				shift
				"$@"
				echo "=== status $?"
			}
		EOF
		cat
		echo 'poweroff -f'
	} >"$root/init"
	chmod 755 "$root" "$root/init"
	board_pack "$root"
	# shellcheck disable=SC2086
	timeout 900 $board_qemu $board_machine -smp 2 "$@" -nographic -no-reboot \
		-kernel "$(utils/deps/guest_kernel.sh arm64)" -initrd "$root.cpio" \
		-append 'console=ttyAMA0 quiet panic=-1 maxcpus=3' >"$tmp/console" </dev/null
}

# board_log NAME: what the console showed of that step, as it came.
board_log() {
	sed -n "/^=== $1.\$/,/^=== status/p" "$tmp/console"
}

# board_exits STATUS NAME: as exits, for a step.
board_exits() {
	board_log "$2" | tr -d '\r' >"$tmp/out"
	grep -E '^(not ok|# (tests|lib)/|# broken)' "$tmp/out" | head -n 20
	prints "^=== status $1\$"
}

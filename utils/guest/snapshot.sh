#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# snapshot.sh READY KERNEL INITRAMFS QEMU ARGUMENT...: prints the path of QEMU's migration stream of
# this guest, saved once its console has said READY. The cache keeps only the latest.
set -eu
# shellcheck source=utils/deps/common.sh
. "$(dirname "$0")/../deps/common.sh"

ready=$1 kernel=$2 initramfs=$3
shift 3
key=$({
	echo "$@"
	stat -Lc '%n %s %Y' "$kernel" "$(command -v "$1")"
	cat "$initramfs"
} | cksum | cut -d ' ' -f 1)
snapshot=$cache/snapshots/$key

is_ready() {
	grep -qs "$ready" "$scratch/console"
}

tell_monitor() {
	until is_ready || [ -e "$scratch/ended" ]; do
		sleep 0.02
	done
	# The migration blocks the monitor until it is over.
	cat <<-'EOF'
		migrate_set_parameter max-bandwidth 100G
		migrate "exec:cat >\"$STREAM\""
		info migrate
		quit
	EOF
}

save() {
	tell_monitor | {
		STREAM=$scratch/new timeout --foreground 300 "$@" -serial "file:$scratch/console" \
			-monitor stdio >"$scratch/monitor" || true
		touch "$scratch/ended"
	}
	is_ready && grep -Eq '[Ss]tatus:[[:space:]]+completed' "$scratch/monitor" &&
		find "$cache/snapshots" -type f ! -name "$key.*" -delete
}

mkdir -p "$cache/snapshots"
cached "$snapshot" save "$@"
echo "$snapshot"

#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# run.sh GUEST FILE... -- COMMAND...: runs programs other than tests in the guest of --vm.
#
# Each FILE is a static program, copied to the guest's root directory; one that starts with "@"
# is a target of the Makefile, such as @pmu. Each COMMAND is one word here, and is split at
# spaces there. Prints their output, and fails if one of them does. KERNEL, APPEND and QEMU_ARGS
# in the environment are as the runner's options.
set -eu
cd "$(dirname "$0")/../.." || exit
# shellcheck source=utils/deps/common.sh
. utils/deps/common.sh
# shellcheck source=utils/deps/toolchain.sh
. utils/deps/toolchain.sh

have cpio || die "cpio is missing: apt-get install cpio"
make_scratch
guest=$1 targets=boot/init
shift
mkdir -p "$scratch/root/proc" "$scratch/root/sys"
for file; do
	shift
	case $file in
	--) break ;;
	@*) targets="$targets ${file#@}" ;;
	*) cp "$file" "$scratch/root" ;;
	esac
done
printf '%s\n' "$@" >"$scratch/root/commands"

build=$(GUEST_TARGETS=$targets utils/guest/prepare.sh "$guest" | sed -n 's/^build=//p')
[ -n "$build" ] || exit 2
for target in $targets; do
	cp "${build:?}/$target" "$scratch/root"
done
kernel=${KERNEL:-$(utils/deps/guest_kernel.sh "$(architecture_of "$guest")")}
make -s O="${O:-build}" "${O:-build}/boot/qemu"
(cd "$scratch/root" && find . | cpio -o -H newc --quiet) >"$scratch/initramfs"

timeout 600 "${O:-build}/boot/qemu" "$guest" "$kernel" "$scratch/initramfs" \
	"loglevel=1 ${APPEND:-}" "${QEMU_ARGS:-}" </dev/null | tr -d '\r' >"$scratch/console"
if ! grep -aq '^@@ [sf]' "$scratch/console"; then
	tail -n 40 "$scratch/console" >&2
	die "the guest did not finish"
fi
sed -n '/^@@ begin/,/^@@ [sf]/{/^@@ /!p}' "$scratch/console"
grep -aq '^@@ success' "$scratch/console"

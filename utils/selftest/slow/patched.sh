# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# needs: bc bison flex gcc-aarch64-linux-gnu libc6-dev-arm64-cross patch perl qemu-system-arm
# The kernel patches are fit to send, and leave no failure in one guest. "make patched" adds x86.
. utils/selftest/lib/check.sh || exit

tree=$(utils/deps/kernel_tree.sh 7.3) || exit

# checkpatch takes a file that git tracks for source code, and has no history for a Fixes: tag.
is_fit_to_send() {
	exits 0 perl "$tree/scripts/checkpatch.pl" --root="$tree" --strict --no-signoff \
		--ignore UNKNOWN_COMMIT_ID - <"$1"
	exits 0 patch -d "$tree" -p1 -f -F0 --dry-run <"$1"
	name=${1##*/}
	grep -qF "${name%.patch}" docs/kernel-patches.md || fail 'docs/kernel-patches.md lacks it'
}

for patch in utils/patches/*.patch; do
	check "$patch passes checkpatch, and applies alone" is_fit_to_send "$patch"
done
check 'the patched kernel passes --strict in the arm64 guest' utils/patches/run.sh arm64
finish

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# needs: gcc-aarch64-linux-gnu libc6-dev-arm64-cross
# The reproducers of docs/kernel-bugs.md stand alone, and the page names cases that exist.
. utils/selftest/lib/check.sh || exit

page=docs/kernel-bugs.md
build_plain suite

# builds SOURCE: away from the checkout, where only the system's headers can be found.
builds() {
	grep -qF "(${1#docs/})" $page || fail "$page does not link to it"
	cp "$1" "$tmp/alone.c"
	for compiler in gcc aarch64-linux-gnu-gcc; do
		exits 0 $compiler -O2 -Wall -Wextra -Werror "$tmp/alone.c" -o "$tmp/alone"
	done
}

names_real_cases() {
	set -f
	# shellcheck disable=SC2016,SC2046
	exits 0 "$plain/pmu-selftests" --list $(grep -Eo '`[a-z]+/[a-z_]+:[^`]+`' $page | tr -d '`')
}

for source in docs/kernel-bugs/*.c; do
	check "$source builds alone" builds "$source"
done
check 'the page names cases that exist' names_real_cases
finish

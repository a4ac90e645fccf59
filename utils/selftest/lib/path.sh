# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2154
# A machine with other tools than this one. Sourced after check.sh, and for use inside a check.

# without PROGRAM...: PATH becomes $bin, which has every program but these.
without() {
	bin=$(mktemp -d "$tmp/bin.XXXXXX") || exit
	echo "$PATH" | tr : '\n' | while read -r directory; do
		# An earlier directory's program stays.
		[ -z "$directory" ] || ln -s "$directory"/* "$bin" 2>/dev/null
	done
	for program; do
		rm -f "${bin:?}/$program"
	done
	PATH=$bin
}

# stand_in PROGRAM COMMAND: puts a script of one command into $bin.
stand_in() {
	rm -f "${bin:?}/$1"
	printf '#!/bin/sh\n%s\n' "$2" >"$bin/$1"
	chmod +x "$bin/$1"
}

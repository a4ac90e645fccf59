#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# git bisect run bisect.sh BUILD-COMMAND --vm GUEST --kernel IMAGE [OPTION...] PATTERN...
#
# Skips a kernel that does not build, does not boot, or lacks what the cases need. Ends the
# bisection on a mistake that would otherwise have every kernel skipped. For an intermittent
# failure add --repeat N: a kernel is bad at its first failure, and good after N passes.
set -u
skip=125 abort=255

if [ $# -lt 2 ] || [ "$1" != "${1#-}" ]; then
	echo "usage: $0 BUILD-COMMAND --vm GUEST --kernel IMAGE [OPTION...] PATTERN..." >&2
	exit $abort
fi
sh -c "$1"
case $? in
0) ;;
126 | 127) exit $abort ;;
*) exit $skip ;;
esac
shift

errors=$(mktemp) || exit $abort
trap 'rm -f "${errors:?}"' EXIT
# The kernel's build may want these set, but the suite's own is for this machine.
unset ARCH CROSS_COMPILE
"$(dirname "$0")/../../run_tests.sh" --fail-fast "$@" 2>"$errors"
status=$?
cat "$errors" >&2
case $status in
0 | 1) exit $status ;;
4) exit $skip ;;
esac
grep -q 'before it ran anything$' "$errors" && exit $skip
exit $abort

#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Builds what is out of date, then hands over to the runner. See --help.
set -eu

source=$(CDPATH='' cd "$(dirname "$0")" && pwd) || exit 2
# Like make's O=, relative to the checkout.
build=${O:-build}
case $build in
/*) runner=$build/pmu-selftests ;;
*) runner=$source/$build/pmu-selftests ;;
esac

if [ ! -x "$runner" ] && ! { mkdir -p "${runner%/*}" && [ -w "${runner%/*}" ]; } 2>/dev/null; then
	echo "pmu-selftests: cannot build in ${runner%/*}: set O= to a directory that you own" >&2
	exit 2
fi
[ -x "$runner" ] || echo "pmu-selftests: building; the first time, this fetches the kernel's source" >&2
# The lock lets two runs share a checkout. Standard output is for TAP alone.
MAKEFLAGS='' flock "$source" make -s -C "$source" -j"$(nproc)" O="$build" suite >&2 || exit 2
PMU_SELFTESTS_SOURCE=$source PMU_SELFTESTS_COMMAND=$0 exec "$runner" "$@"

#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Builds what is out of date, then hands over to the runner. See --help.
set -eu

script=$(readlink -f "$0") || exit 2
source=${script%/*}
# Like make's O=, relative to the checkout.
build=${O:-build}
case $build in
/*) runner=$build/pmu-selftests ;;
*) runner=$source/$build/pmu-selftests ;;
esac

for tool in make flock; do
	command -v $tool >/dev/null || { echo "pmu-selftests: the build needs $tool" >&2 && exit 2; }
done
# With --vm, CROSS_COMPILE is the guest's, and this machine needs the runner alone.
cross=${CROSS_COMPILE:-} goal=suite list=
for argument; do
	case $argument in
	--vm | --vm=*) cross='' goal=runner ;;
	--list) list=tests ;;
	esac
done

if [ ! -x "$runner" ] && ! { mkdir -p "${runner%/*}" && [ -w "${runner%/*}" ]; } 2>/dev/null; then
	echo "pmu-selftests: cannot build in ${runner%/*}: set O= to a directory that you own" >&2
	exit 2
fi
[ -x "$runner" ] || echo "pmu-selftests: building; the first time, this fetches the kernel's source" >&2
# The lock lets two runs share a checkout. Standard output is for TAP alone.
MAKEFLAGS='' CROSS_COMPILE=$cross flock "$source" \
	make -s -C "$source" -j"$(nproc)" O="$build" $goal $list >&2 || exit 2
PMU_SELFTESTS_SOURCE=$source PMU_SELFTESTS_COMMAND=$0 exec "$runner" "$@"

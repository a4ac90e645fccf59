#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# headers.sh DESTINATION [KDIR]: copies the kernel's harness and perf headers, unmodified.
set -eu
# shellcheck source=utils/deps/common.sh
. "$(dirname "$0")/common.sh"

destination=${1:?}
tree=${2:-}
harness=tools/testing/selftests/kselftest_harness.h
files="tools/testing/selftests/kselftest.h include/uapi/linux/perf_event.h
	include/uapi/linux/hw_breakpoint.h $harness"

# A source archive includes its own.
if [ -z "$tree" ] && [ -d kernel-headers ]; then
	mkdir -p "$destination"
	exec cp -R kernel-headers/. "$destination"
fi
if [ -z "$tree" ]; then
	tarball=$("$(dirname "$0")/kernel_source.sh")
	tree=$cache/headers-$(basename "$tarball" .tar.xz | sed 's/.*-//')
	# shellcheck disable=SC2086
	cached "$tree" unpack_source "$tarball" $files || die "cannot write $tree"
fi
for file in $files; do
	[ -r "$tree/$file" ] || die "$tree has no $file: set KDIR= to a Linux source tree"
done
grep -q FIXTURE_TEARDOWN_PARENT "$tree/$harness" ||
	die "the harness in $tree is too old: set KDIR= to Linux 6.12 or later, or leave it out"

mkdir -p "$destination/linux"
for file in $files; do
	name=${file#tools/testing/selftests/}
	name=${name#include/uapi/}
	# An unchanged header keeps its mtime, so that nothing is rebuilt.
	cmp -s "$tree/$file" "$destination/$name" || cp "$tree/$file" "$destination/$name"
done

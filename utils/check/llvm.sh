#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# llvm.sh TOOL ARGUMENT...: runs clang-format or clang-tidy of the one major version that lint
# accepts, since each lays code out differently and has other checks.
set -eu
version=19
tool=$1
shift
for program in "$tool-$version" "$tool"; do
	if "$program" --version 2>/dev/null | grep -q "version $version\\."; then
		exec "$program" "$@"
	fi
done
echo "pmu-selftests: lint needs $tool $version, as $tool-$version or $tool in PATH" >&2
exit 2

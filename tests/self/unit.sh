# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# The C tests of this folder, under the sanitizers.
. tests/self/lib/check.sh || exit

build_sanitized
for source in tests/self/*.c; do
	"$sanitized/self/$(basename "$source" .c)" || failures=$((failures + 1))
done
finish

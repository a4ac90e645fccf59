# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# The C tests of this directory, under the sanitizers.
. utils/selftest/lib/check.sh || exit

build_sanitized
for source in utils/selftest/*.c; do
	"$sanitized/self/$(basename "$source" .c)" || failures=$((failures + 1))
done
finish

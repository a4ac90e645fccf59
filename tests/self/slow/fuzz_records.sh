# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# needs: clang libclang-rt-dev
# libFuzzer on the record parser and the ring reader.
. tests/self/lib/check.sh || exit
. tests/self/lib/fuzz.sh || exit

fuzz 1024 tests/self/programs/fuzz_records.c
finish

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# needs: clang libclang-rt-dev
# libFuzzer on the record parser and the ring reader.
. utils/selftest/lib/check.sh || exit
. utils/selftest/lib/fuzz.sh || exit

fuzz 1024 utils/selftest/programs/fuzz_records.c
finish

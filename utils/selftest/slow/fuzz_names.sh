# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# needs: clang libclang-rt-dev libpfm4-dev
# libFuzzer on the parser and the printer of names, for FUZZ_SECONDS.
. utils/selftest/lib/check.sh || exit
. utils/selftest/lib/fuzz.sh || exit

utils/selftest/lib/fake_sysfs.sh "$tmp"
seeds=0
set -f
for name in 'INST_RETIRED:ANY_P:c=1:uk' 'skl::UOPS_ISSUED.ANY' \
	$(sed -n 's/^	{ &[a-z]*, "\([^"]*\)".*/\1/p' utils/selftest/names.c | tr -d ' '); do
	seeds=$((seeds + 1))
	printf %s "$name" >"$tmp/corpus/$seeds"
done
set +f

export LIBPFM_FORCE_PMU=skl
fuzz 1100 -DHAVE_LIBPFM pmu/name/*.c utils/selftest/programs/fuzz_names.c -lpfm
finish

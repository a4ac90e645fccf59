# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Modules to try --modules with. Sourced, in the top directory.

# debian_pmu_drivers IMAGE: prints a directory with the PMU drivers of that arm64 kernel, fetched once.
debian_pmu_drivers() (
	# shellcheck source=utils/deps/common.sh
	. utils/deps/common.sh
	release=$(grep -a -m 1 -o 'Linux version [0-9][^ ]*' "$1" | sed '1!d; s/.* //')
	# shellcheck disable=SC2317
	fetch() {
		archive_open arm64 && debian_unpack "linux-modules-$release" '*/kernel/drivers/perf/*' &&
			find "$scratch/root" -type d -name perf -prune -exec mv {} "$scratch/new" \;
	}
	cached "$cache/modules-$release" fetch || die "cannot fetch Debian's linux-modules-$release"
	echo "$cache/modules-$release"
)

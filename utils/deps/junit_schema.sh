#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Prints the path of Jenkins's junit-10.xsd, fetched once. Debian has it in the source of pytest.
set -eu
# shellcheck source=utils/deps/common.sh
. "$(dirname "$0")/common.sh"

schema=$cache/junit-10.xsd

# Few systems list sources, so ask the archive that the binary package comes from.
fetch() {
	# shellcheck disable=SC2016
	apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' |
		sort -u >"$scratch/sources.list"
	printf 'Dir::Etc::SourceList "%s";\nDir::Etc::SourceParts "/dev/null";\n' \
		"$scratch/sources.list" >"$scratch/apt.conf"
	export APT_CONFIG="$scratch/apt.conf"
	debian_open amd64 && cd "$scratch" &&
		debian_apt apt-get source --download-only pytest >/dev/null 2>&1 &&
		tar -xOf pytest_*.orig.tar.*z --wildcards '*/junit-10.xsd' >new
}

cached "$schema" fetch || die "cannot fetch the source of Debian's pytest, which has the JUnit schema"
echo "$schema"

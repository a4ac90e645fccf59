#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# archive.sh DIR source HEADERS | DIR bundle BUILD: recreates DIR and DIR.tar.gz.
set -eu
# shellcheck source=utils/install/copy.sh
. utils/install/copy.sh || exit

dir=${1:?}
rm -rf "${dir:?}"
"copy_$2" "$dir" "$3"
install -m 644 COPYING "$dir"
tar -czf "$dir.part" --sort=name --owner=0 --group=0 --numeric-owner \
	-C "$(dirname "$dir")" "$(basename "$dir")"
mv "$dir.part" "$dir.tar.gz"
echo "$dir.tar.gz"

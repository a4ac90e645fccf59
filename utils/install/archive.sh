#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# archive.sh FOLDER source HEADERS | FOLDER programs BUILD: makes FOLDER anew, and FOLDER.tar.gz.
set -eu
# shellcheck source=utils/install/copy.sh
. utils/install/copy.sh || exit

folder=${1:?}
rm -rf "${folder:?}"
"copy_$2" "$folder" "$3"
install -m 644 COPYING "$folder"
tar -czf "$folder.part" --sort=name --owner=0 --group=0 --numeric-owner \
	-C "$(dirname "$folder")" "$(basename "$folder")"
mv "$folder.part" "$folder.tar.gz"
echo "$folder.tar.gz"

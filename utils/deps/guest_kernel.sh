#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# guest_kernel.sh GUEST [FLAVOUR]: prints the path of one of Debian's kernels, fetched once.
# The flavours are 6.12, 6.1 and, for arm64, 6.12-16k. riscv64's is built from the 6.12 source.
set -eu
# shellcheck source=utils/deps/common.sh
. "$(dirname "$0")/common.sh"

guest=$1
flavour=${2:-6.12}
image=$cache/kernels/$guest-$flavour

# Debian's version numbers move, so ask for the newest of the series.
fetch() {
	case $guest in
	arm64) arch=arm64 suffix=arm64 ;;
	ppc64le) arch=ppc64el suffix=powerpc64le ;;
	x86_64) arch=amd64 suffix=amd64 ;;
	*) return 1 ;;
	esac
	series=${flavour%%-*}
	debian_open $arch || return 1
	package=$(debian_apt apt-cache pkgnames "linux-image-$series." |
		grep -E "^linux-image-[0-9.]+(-[0-9]+|\+deb[0-9]+(\+[0-9]+)?)-$suffix${flavour#"$series"}(-unsigned)?\$" |
		sort -V | tail -n 1)
	[ -n "$package" ] && debian_unpack "$package" '*/vmlinu[xz]-*' &&
		find "$scratch/root" -type f -name 'vmlinu[xz]-*' -exec mv {} "$image" \;
}

# Debian 12 has no kernel for it.
build() {
	"$(dirname "$0")/build_kernel.sh" --copy "$scratch" "$guest" lab >/dev/null
	mv "$scratch/Image" "$image"
}

if [ ! -r "$image" ]; then
	make_scratch
	mkdir -p "$cache/kernels"
	if [ "$guest-$flavour" = riscv64-6.12 ]; then
		build
	else
		say "fetching Debian's Linux $flavour for $guest"
		fetch || die "cannot fetch Debian's Linux $flavour for $guest: use --kernel IMAGE"
	fi
fi
echo "$image"

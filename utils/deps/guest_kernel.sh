#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# guest_kernel.sh GUEST [RELEASE]: prints the path of one of Debian's kernels, fetched once.
# guest_kernel.sh --list GUEST: prints the releases that can be had, the oldest first.
# A RELEASE is 7.3.11, or the newest of 7.3, or latest; -rt or -16k may follow. The default is the
# newest that the release matrix covers.
set -eu
here=$(dirname "$0")
# shellcheck source=utils/deps/common.sh
. "$here/common.sh"

list=
[ "$1" != --list ] || { list=yes && shift; }
guest=$1 wanted=${2:-}
images=$cache/kernels/$guest
case $guest in
arm64) arch=arm64 suffix=arm64 ;;
ppc64le) arch=ppc64el suffix=powerpc64le ;;
riscv64) arch=riscv64 suffix=riscv64 ;;
x86_64) arch=amd64 suffix=amd64 ;;
*) die "unknown guest '$guest'" ;;
esac

# Prints RELEASE PACKAGE=VERSION. From 6.19 on, linux-image only depends on linux-binary.
served() {
	archive_open $arch || return 0
	grep -E "^linux-(binary|image)-[0-9.]+(-[0-9]+|\+[a-z0-9.+]+)(-rt)?-$suffix(-16k)?(-unsigned)? " \
		"$apt_state/kernels" | LC_ALL=C sort |
		sed -E 's/^([^ ]*) (([0-9]+\.[0-9]+\.[0-9]+)-.*)/\3 \1=\2/; t flavour; d
			:flavour; s/^([^ ]*)( .*(-rt|-16k)[-=].*)/\1\3\2/'
}

available() {
	{
		served | cut -d ' ' -f 1
		[ ! -d "$images" ] || find "$images" -name '*.cksum' | sed 's,.*/,,; s/\.cksum$//'
	} | sort -uV
}

covered() {
	awk -v guest="$guest" '$1 == guest && $2 !~ /-/ { print $2 }' "$here/../matrix/results" | sort -V
}

is_cached() {
	[ -s "$images/$1" ] && [ "$(cksum <"$images/$1")" = "$(cat "$images/$1.cksum" 2>/dev/null)" ]
}

# The available releases that answer to $wanted, the newest first.
candidates() {
	version=${wanted%%-*}
	case $version in
	'') pattern=$(covered | sed 's/\./\\./g' | paste -sd '|') ;;
	latest) pattern='[0-9.]+' ;;
	*) pattern="$(echo "$version" | sed 's/\./\\./g')(\.[0-9]+)?" ;;
	esac
	available | grep -Ex -- "($pattern)${wanted#"$version"}" | sort -rV
}

# A mirror can lack a package that its index lists, and two suites can have the same release.
fetch() {
	archive_open $arch || return 1
	say "fetching Debian's Linux $1 for $guest"
	for package in $(served | awk -v release="$1" '$1 == release { print $2 }'); do
		debian_unpack "$package" '*/vmlinu[xz]*' 2>/dev/null || continue
		image=$(find "$scratch/root" -type f -name 'vmlinu[xz]*' -size +1024k | head -n 1)
		[ -n "$image" ] && cksum <"$image" >"$scratch/cksum" && mkdir -p "$images" &&
			mv "$image" "$images/$1" && mv "$scratch/cksum" "$images/$1.cksum" && return
	done
	say "Debian's archive did not deliver it"
	return 1
}

if [ -n "$list" ]; then
	available
	exit
fi
echo "$wanted" | grep -Eqx '((latest|[0-9]+(\.[0-9]+){1,2})(-rt|-16k)?)?' ||
	die "'$wanted' is neither a file nor a release, such as 7.3.11, 7.3, 7.3-rt or latest"
# A release that is in the cache needs no network.
release=${wanted:-$(covered | tail -n 1)}
if is_cached "$release"; then
	echo "$images/$release"
	exit
fi
make_scratch
for release in $(candidates); do
	if is_cached "$release" || fetch "$release"; then
		echo "$images/$release"
		exit
	fi
done
die "found no Debian kernel ${wanted:+$wanted }for $guest, nor an intact one in $images:" \
	"use --kernel IMAGE, or a release from '$0 --list $guest'"

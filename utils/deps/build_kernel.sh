#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# build_kernel.sh [OPTION...] GUEST [FRAGMENT...]
#
# Builds Linux 6.12 from tinyconfig, configs/base.config, configs/GUEST.config and each
# configs/FRAGMENT.config, and prints the path of its image. Each choice of fragments keeps its
# objects in the cache. A configs/FRAGMENT.mk is read by each of the kernel's makefiles.
#
#   --linux SERIES the source, if not 6.12
#   --overlay DIR  files that replace the source tree's, for this build alone
#   --copy DIR     where to put the image, System.map and .config, safe from the next build
#   --configure    build nothing, and print the path of .config
set -eu
here=$(CDPATH='' cd "$(dirname "$0")" && pwd) || exit 2
# shellcheck source=utils/deps/common.sh
. "$here/common.sh"
# shellcheck source=utils/deps/toolchain.sh
. "$here/toolchain.sh"

series='' overlay='' copy='' configure_only=''
while [ $# -ge 2 ]; do
	case $1 in
	--linux) series=$2 && shift ;;
	--overlay) overlay=$2 && shift ;;
	--copy) copy=$2 && shift ;;
	--configure) configure_only=1 ;;
	*) break ;;
	esac
	shift
done
[ $# -ge 1 ] || die "usage: build_kernel.sh [OPTION...] GUEST [FRAGMENT...]"
[ -z "$overlay" ] || [ -d "$overlay" ] || die "$overlay is not a directory"

find_toolchain "$1"
case $1 in
arm64) arch=arm64 image=arch/arm64/boot/Image ;;
riscv64) arch=riscv image=arch/riscv/boot/Image ;;
ppc64le) arch=powerpc image=vmlinux ;;
x86_64) arch=x86_64 image=arch/x86/boot/bzImage ;;
esac

wanted='' makefiles=''
for name in base "$@"; do
	[ -r "$here/configs/$name.config" ] || die "there is no fragment '$name' in $here/configs"
	wanted="$wanted$(grep -E '^(CONFIG_|# CONFIG_.* is not set)' "$here/configs/$name.config")
"
	[ ! -r "$here/configs/$name.mk" ] || makefiles="$makefiles $here/configs/$name.mk"
done
for tool in "${cross}gcc" flex bison bc; do
	have "$tool" ||
		die "a kernel's build needs $tool; on Debian: sudo apt-get install $gcc_package flex bison bc"
done

tree=$("$here/kernel_tree.sh" "$series")
objects=$cache/builds/$(echo "$*" | tr ' ' +)${series:+-$series}
mkdir -p "$objects"
exec 9>"$objects/lock"
flock 9

# The same source gives the same image, so that results can be kept by its checksum.
kbuild() {
	env -i PATH="$PATH" MAKEFILES="$makefiles" make -s -C "$tree" O="$objects" -j"$(nproc)" \
		ARCH="$arch" CROSS_COMPILE="$cross" KBUILD_BUILD_USER=pmu KBUILD_BUILD_HOST=selftests \
		KBUILD_BUILD_VERSION=1 KBUILD_BUILD_TIMESTAMP=2020-01-01 "$@" 9>&-
}

configure() {
	say "building a kernel for $*; the first time, this takes minutes"
	kbuild tinyconfig >/dev/null 2>&1 || die "cannot configure the kernel in $objects"
	# The last setting of a symbol wins.
	printf %s "$wanted" | tac | awk -F '[ =]' '!seen[$1 == "#" ? $2 : $1]++' >"$objects/asked"
	cat "$objects/asked" >>"$objects/.config"
	kbuild olddefconfig >/dev/null 2>&1 || die "cannot configure the kernel in $objects"
	rejected=$(grep '^CONFIG_' "$objects/asked" | grep -vxFf "$objects/.config" | tr '\n' ' ')
	[ -z "$rejected" ] || die "the kernel's configuration rejects $rejected"
	printf %s "$wanted" >"$objects/configured"
}

# Kbuild looks for a source file among the objects first. An unchanged one keeps its mtime.
apply_overlay() {
	touch "$objects/overlaid"
	while read -r file; do
		[ -f "${overlay:-/dev/null}/$file" ] || rm -f "${objects:?}/$file"
	done <"$objects/overlaid"
	{ [ -z "$overlay" ] || (cd "$overlay" && find . -type f); } >"$objects/overlaid"
	while read -r file; do
		cmp -s "$overlay/$file" "$objects/$file" ||
			install -D -m 644 "$overlay/$file" "$objects/$file"
	done <"$objects/overlaid"
}

printf %s "$wanted" | cmp -s - "$objects/configured" || configure "$@"
if [ -n "$configure_only" ]; then
	echo "$objects/.config"
	exit
fi
apply_overlay
kbuild "$(basename "$image")" >&2 || die "the kernel's build failed, in $objects"
if [ -n "$copy" ]; then
	mkdir -p "$copy"
	cp "$objects/$image" "$objects/System.map" "$objects/.config" "$copy"
	echo "$copy/$(basename "$image")"
else
	echo "$objects/$image"
fi

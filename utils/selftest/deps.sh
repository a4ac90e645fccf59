# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# needs: busybox curl
# Where the build gets the kernel's headers from. A small tree stands in for Linux, and nothing
# here uses the network.
. utils/selftest/lib/check.sh || exit
. utils/selftest/lib/path.sh || exit

build_plain "$plain/include/kselftest_harness.h"
tree=$tmp/linux-6.12
selftests=$tree/tools/testing/selftests
mkdir -p "$selftests" "$tree/include/uapi" "$tmp/bin"
cp "$plain"/include/kselftest*.h "$selftests"
cp -R "$plain/include/linux" "$tree/include/uapi"
# To tell its headers from the usual ones.
echo '/* stand-in */' >>"$selftests/kselftest.h"

# A machine whose package archive has nothing.
printf '#!/bin/sh\nexit 100\n' >"$tmp/bin/apt-get"
chmod +x "$tmp/bin/apt-get"
export PATH="$tmp/bin:$PATH" XDG_CACHE_HOME="$tmp/cache" O="$tmp/build"
export PMU_SELFTESTS_KERNEL_URL="file://$tmp/release.tar.xz" PMU_SELFTESTS_USR_SRC="$tmp/src"
cache=$XDG_CACHE_HOME/pmu-selftests
unset KDIR

checksum() {
	PMU_SELFTESTS_KERNEL_SHA256=$(sha256sum <"$1" | cut -d ' ' -f 1)
	export PMU_SELFTESTS_KERNEL_SHA256
}

# from_scratch COMMAND...
from_scratch() {
	rm -rf "${O:?}" "${XDG_CACHE_HOME:?}" "${tmp:?}/src"
	mkdir "$tmp/src"
	tar -C "$tmp" -cJf "$tmp/release.tar.xz" linux-6.12
	checksum "$tmp/release.tar.xz"
	"$@"
}

# builds [VARIABLE...]: one object that includes the harness and the uapi header.
builds() {
	exits 0 make -s "$@" "$O/obj/tests/time/bracket.o"
	for header in kselftest.h kselftest_harness.h; do
		cmp "$selftests/$header" "$O/include/$header" || fail "$header is not the tree's"
	done
	diff -r "$tree/include/uapi/linux" "$O/include/linux" || fail "the uapi is not the tree's"
}

# fails_with REGEX [VARIABLE...]: in one line, besides make's own and progress, and keeps nothing.
fails_with() {
	message=$1
	shift
	exits 2 make -s "$@" "$O/obj/tests/time/bracket.o"
	grep -Ev "^make: |reading the index of Debian's archive" "$tmp/err" >"$tmp/out"
	[ "$(wc -l <"$tmp/out")" = 1 ] || fail 'the error is not one line'
	prints "$message"
	[ ! -e "$O/include/kselftest_harness.h" ] || fail 'it installed headers'
	! find "$cache" -mindepth 1 -maxdepth 1 ! -name '*.lock' ! -name debian 2>/dev/null | grep . ||
		fail 'it left files in the cache'
}

takes_kdir() {
	builds KDIR="$tree"
	[ ! -e "$XDG_CACHE_HOME" ] || fail 'it looked for another source'
	touch "$tmp/built"
	builds KDIR="$tree"
	[ -z "$(find "$O" -type f -newer "$tmp/built")" ] || fail 'it built again'
	for file in "$selftests/kselftest_harness.h" "$tree/include/uapi/linux/perf_event.h"; do
		touch -r "$O/obj/tests/time/bracket.o" "$tmp/built"
		echo '/* changed */' >>"$file"
		builds KDIR="$tree"
		[ -n "$(find "$O" -name bracket.o -newer "$tmp/built")" ] || fail "it missed $file"
	done
}

refuses_old_harness() {
	cp -R "$tree" "$tmp/old"
	sed -i /FIXTURE_TEARDOWN_PARENT/d "$tmp/old/tools/testing/selftests/kselftest_harness.h"
	fails_with 'too old: set KDIR=' KDIR="$tmp/old"
}

takes_release_once() {
	builds
	rm -r "${O:?}"
	PMU_SELFTESTS_KERNEL_URL=file://$tmp/none
	builds
}

refuses_wrong_checksum() {
	checksum COPYING
	fails_with 'wrong checksum: set KDIR='
}

finds_no_source() {
	PMU_SELFTESTS_KERNEL_URL=file://$tmp/none
	fails_with 'found no kernel source: set KDIR='
	exits 2 ./run_tests.sh
	[ ! -s "$tmp/out" ] || fail 'it wrote to standard output'
}

names_the_downloader() {
	without curl wget
	fails_with 'needs curl or wget'
}

# chooses TARBALL [SERIES]
chooses() {
	exits 0 utils/deps/kernel_source.sh "${2:-}"
	prints "^$1\$"
}

takes_newest_source() {
	chooses "$cache/linux-6.12.tar.xz"
	for series in 6.1 6.9 6.19 99.0; do
		touch "$tmp/src/linux-source-$series.tar.xz"
	done
	chooses "$tmp/src/linux-source-6.19.tar.xz"
	touch "$tmp/src/linux-source-7.3.tar.xz"
	chooses "$tmp/src/linux-source-7.3.tar.xz"
	chooses "$cache/linux-6.12.tar.xz" 6.12
}

# replaces FILE COMMAND...: after the command has spoilt that file of the cache.
replaces() {
	entry=$cache/$1
	shift
	builds
	cp "$entry" "$tmp/intact"
	"$@" "$entry"
	rm -r "${O:?}"
	builds
	grep -q 'is damaged: replacing it' "$tmp/err" || fail 'it does not say so'
	cmp "$tmp/intact" "$entry"
}

names_damaged_tarball() {
	echo text >"$tmp/src/linux-source-6.12.tar.xz"
	fails_with "$tmp/src/linux-source-6.12.tar.xz is damaged"
}

builds_with_busybox() {
	without apt-get dpkg xz
	for applet in tar xzcat awk sed sort find grep head cut sha256sum; do
		stand_in $applet "exec busybox $applet \"\$@\""
	done
	builds
}

check 'KDIR= gives the headers, and is followed when it changes' from_scratch takes_kdir
check 'a KDIR that is missing' from_scratch fails_with "$tmp/none has no .*: set KDIR=" KDIR="$tmp/none"
check 'a KDIR that is no kernel' from_scratch fails_with 'has no tools/.*: set KDIR=' KDIR="$tmp/bin"
check 'a KDIR whose harness is too old' from_scratch refuses_old_harness
check 'the release is fetched once' from_scratch takes_release_once
check 'a release with the wrong checksum' from_scratch refuses_wrong_checksum
check 'no source at all' from_scratch finds_no_source
check 'neither curl nor wget' from_scratch names_the_downloader
check 'the newest supported source is chosen' from_scratch takes_newest_source
check 'an empty tarball in the cache is replaced' from_scratch replaces linux-6.12.tar.xz truncate -s 0
check 'a damaged tarball in the cache is replaced' from_scratch replaces linux-6.12.tar.xz truncate -s -9
check 'an empty header in the cache is replaced' from_scratch \
	replaces headers-6.12/include/uapi/linux/perf_event.h truncate -s 0
check 'a damaged installed tarball is named' from_scratch names_damaged_tarball
check "BusyBox's tools will do" from_scratch builds_with_busybox
finish

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# needs: curl
# Where the build gets the kernel's headers from. A small tree stands in for Linux, and nothing
# here uses the network.
. utils/selftest/lib/check.sh || exit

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
export PMU_SELFTESTS_KERNEL_URL="file://$tmp/release.tar.xz"
unset KDIR

checksum() {
	PMU_SELFTESTS_KERNEL_SHA256=$(sha256sum <"$1" | cut -d ' ' -f 1)
	export PMU_SELFTESTS_KERNEL_SHA256
}

# from_scratch COMMAND...
from_scratch() {
	rm -rf "${O:?}" "${XDG_CACHE_HOME:?}"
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

# fails_with REGEX [VARIABLE...]: in one line, besides make's own, and keeps nothing.
fails_with() {
	message=$1
	shift
	exits 2 make -s "$@" "$O/obj/tests/time/bracket.o"
	grep -v '^make: ' "$tmp/err" >"$tmp/out"
	[ "$(wc -l <"$tmp/out")" = 1 ] || fail 'the error is not one line'
	prints "$message"
	[ ! -e "$O/include/kselftest_harness.h" ] || fail 'it installed headers'
	[ -z "$(ls -A "$XDG_CACHE_HOME/pmu-selftests" 2>/dev/null)" ] || fail 'it left files in the cache'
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

check 'KDIR= gives the headers, and is followed when it changes' from_scratch takes_kdir
check 'a KDIR that is missing' from_scratch fails_with "$tmp/none has no .*: set KDIR=" KDIR="$tmp/none"
check 'a KDIR that is no kernel' from_scratch fails_with 'has no tools/.*: set KDIR=' KDIR="$tmp/bin"
check 'a KDIR whose harness is too old' from_scratch refuses_old_harness
if [ -r /usr/src/linux-source-6.12.tar.xz ]; then
	echo "ok - the release # SKIP Debian's source is installed, and comes first"
else
	check 'the release is fetched once' from_scratch takes_release_once
	check 'a release with the wrong checksum' from_scratch refuses_wrong_checksum
	check 'no source at all' from_scratch finds_no_source
fi
finish

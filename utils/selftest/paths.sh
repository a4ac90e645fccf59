# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# An empty variable never turns a script or a recipe on the root directory.
# needs: util-linux
. utils/selftest/lib/check.sh || exit

# A copy that any user can read. Root never runs it: a regression here would destroy the machine.
mkdir "$tmp/source"
cp -R Makefile run_tests.sh known-issues lib pmu tests utils "$tmp/source"
chmod -R a+rX "$tmp"
cd "$tmp/source" || exit

unprivileged() {
	[ "$(id -u)" != 0 ] || set -- setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
	"$@"
}

stops_without_tmpdir() {
	exits 1 unprivileged env TMPDIR="$tmp/missing" sh -c '. utils/selftest/lib/check.sh; echo went on'
	lacks 'went on'
}

cleans_the_default_build() {
	exits 0 unprivileged make -n O= LIBPFM=no clean
	prints '^rm .* build/tests'
	lacks ' /'
}

refuses_build_directory() {
	exits 2 unprivileged make -n O="$1" LIBPFM=no clean
	lacks '^rm '
}

has_no_cache_without_home() {
	exits 2 unprivileged env -u HOME -u XDG_CACHE_HOME sh -c '. utils/deps/common.sh; make_scratch'
	grep -q 'cannot write to /dev/null/.*set XDG_CACHE_HOME' "$tmp/err" || fail 'another cache'
}

check 'a missing TMPDIR ends a check' stops_without_tmpdir
check 'an empty O= is the default' cleans_the_default_build
for directory in / . 'a b'; do
	check "O='$directory' is refused" refuses_build_directory "$directory"
done
check 'an empty libexecdir= is refused' exits 2 unprivileged make -s LIBPFM=no uninstall libexecdir=
check 'no HOME is no cache' has_no_cache_without_home
finish

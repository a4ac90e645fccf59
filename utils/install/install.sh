#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# install.sh BUILD HEADERS VERSION LIBS | --remove: for make, which sets the directories.
# shellcheck disable=SC2154
set -eu
# shellcheck source=utils/install/copy.sh
. utils/install/copy.sh || exit

bin=$INSTALL_ROOT${install_bindir:?}
lib=$INSTALL_ROOT${install_libdir:?}
include=$INSTALL_ROOT${install_includedir:?}/pmu
man=$INSTALL_ROOT${install_mandir:?}/man1
doc=$INSTALL_ROOT${install_docdir:?}
suite=$INSTALL_ROOT${install_libexecdir:?}/pmu-selftests

# put DIR FILE...
put() {
	dir=$1
	shift
	for file; do
		[ ! -e "$file" ] || $action "$file" "$dir/$(basename "$file")"
	done
}

add() {
	install -D -m 644 "$1" "$2"
}

remove() {
	rm -f "${2:?}"
}

plain_files() {
	for header in pmu/*.h; do
		[ "$header" = pmu/internal.h ] || put "$include" "$header"
	done
	put "$man" docs/*.1
	put "$doc" COPYING ./*.md
	put "$doc/docs" docs/*.md
}

# pkg-config splits at a space unless it is escaped.
variable() {
	printf '%s=%s\n' "$1" "$2" | sed 's/ /\\ /g'
}

describe_library() {
	variable prefix "$install_prefix"
	variable libdir "$install_libdir"
	variable includedir "$install_includedir"
	cat <<-EOF

		Name: libpmu
		Description: Events, groups and names for Linux's perf_event_open
		Version: $1
		Cflags: -I\${includedir}
		Libs: -L\${libdir} -lpmu -pthread $2
	EOF
}

# The runner runs whatever it finds, so no test of an older version may stay.
rm -rf "${suite:?}"
rm -f "${bin:?}/pmu-selftests" "${bin:?}/pmu" "${lib:?}/libpmu.a" "${lib:?}/pkgconfig/libpmu.pc"
if [ "$1" = --remove ]; then
	action=remove
	plain_files
	for dir in "$include" "$doc/docs" "$doc"; do
		[ ! -d "$dir" ] || rmdir --ignore-fail-on-non-empty "${dir:?}"
	done
	exit
fi

action=add
plain_files
put "$lib" "$1/libpmu.a"
mkdir -p "$bin" "$lib/pkgconfig"
describe_library "$3" "$4" >"$lib/pkgconfig/libpmu.pc"
copy_programs "$suite" "$1"
mv "$suite/pmu" "$bin"
ln -sr "$suite/pmu-selftests" "$bin"
# --vm builds the tests for its guest from this.
copy_source "$suite/source" "$2"
touch "$suite/source/.installed"

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# What an installation and an archive are made of. Sourced, in the top directory.

umask 022

# copy_programs DIR BUILD: the runner finds the tests beside itself.
copy_programs() {
	install -d "${1:?}"
	install -m 755 "$2/pmu-selftests" "$2/pmu" "$1"
	for area in "$2"/tests/*/; do
		set -- "$1" "$2" "$1/tests/$(basename "$area")"
		install -d "$3"
		find "$area" -type f -exec install -m 755 -t "$3" {} +
	done
}

# copy_bundle DIR BUILD: each test is a link to the multi-call binary.
copy_bundle() {
	install -d "${1:?}"
	install -m 755 "$2/pmu-selftests" "$2/pmu" "$2/all-tests" "$1"
	for source in tests/*/*.c; do
		case $source in tests/common/*) continue ;; esac
		mkdir -p "$1/${source%/*}"
		ln -s ../../all-tests "$1/${source%.c}"
	done
}

# copy_source DIR HEADERS: with the kernel's headers, which a build would otherwise fetch.
copy_source() {
	install -d "${1:?}"
	for part in Makefile run_tests.sh known-issues config settings COPYING ./*.md .ci .clang-* \
		.gitignore docs examples lib pmu tests utils; do
		[ ! -e "$part" ] || cp -R "$part" "$1"
	done
	find "${1:?}" -name __pycache__ -prune -exec rm -r {} +
	cp -R "$2" "$1/kernel-headers"
	chmod -R u+w,go-w,a+rX "$1"
}

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# From a clone to an archive to an installation, each deleted before the next is used.
# needs: git pkgconf gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-system-arm
. utils/selftest/lib/check.sh || exit

top=$PWD
kernel=$(utils/deps/guest_kernel.sh arm64) || exit 1
unset O
prefix="/opt/my suite"
installed="$tmp/stage it$prefix"

runs() {
	exits 0 "$1/bin/pmu-selftests" --shard 1/12
	prints '^# Totals: pass:[1-9]'
	exits 0 "$1/bin/pmu" compare --help
}

# The working tree as it is, which need not be committed or even be a repository.
clones() {
	git init -q --bare "$tmp/origin"
	set -- git --git-dir "$tmp/origin" --work-tree "$top" -c user.name=check -c user.email=check@invalid
	"$@" add -A && "$@" commit -qm check && git clone -q "file://$tmp/origin" "$tmp/a clone"
}

installs_from_the_clone() {
	exits 0 make -s -C "$tmp/a clone" -j"$(nproc)" CFLAGS=-O0 install dist prefix="$tmp/first"
	mv "$tmp/a clone"/build/pmu-selftests-*.tar.gz "$tmp/source.tar.gz"
	rm -rf "${tmp:?}/a clone"
	runs "$tmp/first"
}

# With an empty cache, and with the tools that could fetch anything made to fail.
installs_from_the_archive() {
	mkdir "$tmp/source" "$tmp/offline"
	for tool in apt-get curl xz; do
		ln -s /bin/false "$tmp/offline/$tool"
	done
	tar -xzf "$tmp/source.tar.gz" -C "$tmp/source" --strip-components=1
	mkdir -p "$installed/libexec/pmu-selftests/tests/old"
	: >"$installed/libexec/pmu-selftests/tests/old/test"
	exits 0 env PATH="$tmp/offline:$PATH" XDG_CACHE_HOME="$tmp/no cache" make -s -C "$tmp/source" \
		-j"$(nproc)" O="$tmp/objects" CFLAGS=-O0 install prefix="$prefix" DESTDIR="$tmp/stage it"
	[ ! -e "$tmp/no cache" ] || fail 'it fetched something'
	[ ! -e "$prefix" ] || fail 'it wrote outside DESTDIR'
	! grep -rl 'stage it' "$installed/lib/pkgconfig" || fail 'DESTDIR is in an installed file'
	rm -rf "${tmp:?}/source" "${tmp:?}/objects"
	runs "$installed"
}

has_library() {
	flags=$(PKG_CONFIG_PATH=$tmp/first/lib/pkgconfig pkg-config --cflags --libs libpmu) || exit 1
	for header in "$tmp"/first/include/pmu/*.h; do
		cc -Wall -Werror -I"$tmp/first/include" -fsyntax-only -x c "$header" || exit 1
	done
	cp examples/benchmark.c "$tmp"
	# shellcheck disable=SC2086
	(cd "$tmp" && cc benchmark.c $flags -o benchmark && ./benchmark | grep '^task-clock') || exit 1
	cat >"$tmp/user.c" <<-'EOF'
		#include <pmu/event.h>
		int main(void)
		{
			struct event e;
			event_init_opts(&e, PERF_COUNT_SW_TASK_CLOCK, PERF_TYPE_SOFTWARE, "clock");
			e.attr.exclude_kernel = 1;
			return event_open(&e) || event_read(&e) || !e.result.value;
		}
	EOF
	# shellcheck disable=SC2086
	cc -o "$tmp/user" "$tmp/user.c" $flags && "$tmp/user"
}

has_manuals() {
	for page in docs/*.1; do
		cmp "$page" "$installed/share/man/man1/${page#docs/}" || exit 1
	done
}

boots_a_guest() {
	find "$installed" >"$tmp/before"
	exits 0 env XDG_CACHE_HOME="$tmp/cache" "$installed/bin/pmu-selftests" --vm arm64 \
		--kernel "$kernel" --require hardware --shard 1/50
	find "$installed" | cmp - "$tmp/before" || fail 'it wrote to the installation'
}

uninstalls() {
	make -s uninstall prefix="$prefix" DESTDIR="$tmp/stage it"
	! find "$tmp/stage it" ! -type d | grep .
}

check 'a clone by URL' clones
check 'it installs, and runs without the clone' installs_from_the_clone
check 'the archive installs offline, with O= and DESTDIR=' installs_from_the_archive
check 'the library, by pkg-config' has_library
check 'the manual pages' has_manuals
check '--vm from the installation' boots_a_guest
check 'uninstall' uninstalls
finish

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# What the scripts that fetch dependencies share. Sourced.

say() {
	printf 'pmu-selftests: %s\n' "$*" >&2
}

die() {
	say "$@"
	exit 2
}

have() {
	command -v "$1" >/dev/null
}

# Without either variable, a path that not even root can create.
cache=${XDG_CACHE_HOME:-${HOME:-/dev/null}/.cache}/pmu-selftests

# Makes $scratch, on the cache's file system, so that a result is renamed into place atomically.
make_scratch() {
	if ! mkdir -p "$cache" 2>/dev/null || ! scratch=$(mktemp -d "$cache/tmp.XXXXXX" 2>/dev/null); then
		die "cannot write to $cache: set XDG_CACHE_HOME to a directory that you own"
	fi
	trap 'rm -rf "${scratch:?}"' EXIT
	trap 'exit 130' HUP INT TERM
}

# checksum PATH: of a file, or of all the files in a directory.
checksum() {
	find "$1" -type f | LC_ALL=C sort | while IFS= read -r file; do cat "$file"; done | cksum
}

is_intact() {
	[ -s "$1" ] && [ "$(checksum "$1")" = "$(cat "$1.cksum" 2>/dev/null)" ]
}

# cached PATH COMMAND...: unless PATH in the cache is intact, COMMAND makes it, as $scratch/new.
# Fails if COMMAND does, and ends the script if COMMAND dies.
cached() {
	! is_intact "$1" || return 0
	(
		entry=${1:?}
		shift
		make_scratch
		exec 8>"$entry.lock"
		flock 8
		# A concurrent build may have made it meanwhile.
		! is_intact "$entry" || exit 0
		[ ! -e "$entry.cksum" ] || [ ! -e "$entry" ] || say "$entry is damaged: replacing it"
		"$@" || exit 1
		rm -rf "${entry:?}" || exit 1
		checksum "$scratch/new" >"$entry.cksum" && mv "$scratch/new" "$entry" || exit 1
	) || case $? in 1) return 1 ;; *) exit 2 ;; esac
}

# unpack_source TARBALL [FILE...]: a kernel's source, or these files of it, as $scratch/new.
# BusyBox's tar and xzcat will do.
unpack_source() {
	have xzcat || die "unpacking the kernel's source needs xz"
	tarball=$1
	shift
	top=$(xzcat <"$tarball" 2>/dev/null | tar -t 2>/dev/null | head -n 1 | cut -d / -f 1)
	[ -n "$top" ] || die "$tarball is damaged: remove it"
	for file; do
		shift
		set -- "$@" "$top/$file"
	done
	XZ_DEFAULTS=-T0 xzcat <"$tarball" 2>"$scratch/log" | tar -x -C "$scratch" "$@" 2>>"$scratch/log" ||
		die "cannot unpack $tarball: $(head -n 1 "$scratch/log")"
	mv "$scratch/$top" "$scratch/new"
}

# debian_apt TOOL ARGUMENT...: apt for $debian_arch, with its state in $apt_state. Needs no root,
# and changes nothing in the system.
debian_apt() {
	tool=$1
	shift
	[ ! -e "$apt_state/sources.list" ] ||
		set -- -o Dir::Etc::SourceList="$apt_state/sources.list" -o Dir::Etc::SourceParts=- "$@"
	"$tool" -o APT::Architecture="$debian_arch" -o APT::Architectures="$debian_arch" \
		-o Dir::State::Lists="$apt_state/lists" -o Dir::State::status=/dev/null \
		-o Dir::Cache="$apt_state" -o APT::Sandbox::User="$(id -un)" \
		-o Acquire::Languages=none "$@"
}

# debian_open ARCH: the packages of this machine's own apt sources.
debian_open() {
	debian_arch=$1 apt_state=$scratch/apt
	have apt-get || return 1
	mkdir -p "$apt_state/lists/partial"
	# One source that fails to update need not be the one that has the package.
	debian_apt apt-get update >/dev/null 2>&1 || true
}

archive_sources() {
	mirror=${PMU_SELFTESTS_DEBIAN_MIRROR:-http://deb.debian.org/debian}
	# Old kernels are wanted, so an index that has expired does no harm.
	for suite in bookworm bookworm-backports trixie trixie-backports sid; do
		echo "deb [signed-by=$keyring check-valid-until=no] $mirror $suite main"
	done
	for suite in bookworm trixie; do
		echo "deb [signed-by=$keyring check-valid-until=no] $mirror-security $suite-security main"
	done
}

archive_is_usable() {
	keyring=${PMU_SELFTESTS_DEBIAN_KEYRING:-/usr/share/keyrings/debian-archive-keyring.gpg}
	have apt-get && [ -r "$keyring" ]
}

# trixie_open ARCH TYPE...: the deb or deb-src index of Debian 13 alone, under $scratch.
trixie_open() {
	debian_arch=$1 apt_state=$scratch/apt
	shift
	mkdir -p "$apt_state/lists/partial" "$apt_state/archives/partial"
	for type; do
		archive_sources | sed -n "/ trixie main/s/^deb/$type/p"
	done >"$apt_state/sources.list"
	debian_apt apt-get update >/dev/null 2>&1
}

# archive_open ARCH: the packages of all of Debian's current suites, on any machine that has apt and
# Debian's keyring. The index is kept for a day.
archive_open() {
	debian_arch=$1 apt_state=$cache/debian/$1
	if ! archive_is_usable; then
		say "Debian's archive needs apt and debian-archive-keyring"
		return 1
	fi
	mkdir -p "$apt_state/lists/partial" 2>/dev/null || return 1
	(
		flock 9
		[ -z "$(find "$apt_state/kernels" -mtime 0 -size +0 2>/dev/null)" ] || exit 0
		say "reading the index of Debian's archive for $1"
		archive_sources >"$apt_state/sources.list"
		# Not every suite has every architecture.
		debian_apt apt-get update >/dev/null 2>&1 || true
		debian_apt apt-cache show --all-versions '^linux-(binary|image|source)-[0-9]' 2>/dev/null |
			awk '/^Package:/ { name = $2 } /^Version:/ { print name, $2 }' >"$apt_state/kernels"
	) 9>"$apt_state/lock"
}

# debian_unpack PACKAGE[=VERSION] GLOB: puts the package's files that match under $scratch/root.
debian_unpack() {
	mkdir -p "$scratch/root"
	(cd "$scratch" && debian_apt apt-get download "$1") >/dev/null 2>&1 &&
		dpkg-deb --fsys-tarfile "$scratch/${1%%=*}"_*.deb | tar -x -C "$scratch/root" --wildcards "$2"
}

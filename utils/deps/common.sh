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

# debian_apt TOOL ARGUMENT...: apt for $debian_arch, on private lists. Needs no root, and
# changes nothing in the system.
debian_apt() {
	tool=$1
	shift
	"$tool" -o APT::Architecture="$debian_arch" -o APT::Architectures="$debian_arch" \
		-o Dir::State::Lists="$scratch/apt/lists" -o Dir::State::status="$scratch/apt/status" \
		-o Dir::Cache="$scratch/apt/cache" -o APT::Sandbox::User="$(id -un)" \
		-o Acquire::Languages=none "$@"
}

# debian_open ARCH
debian_open() {
	debian_arch=$1
	have apt-get || return 1
	mkdir -p "$scratch/apt/lists/partial" "$scratch/apt/cache"
	: >"$scratch/apt/status"
	# One source that fails to update need not be the one that has the package.
	debian_apt apt-get update >/dev/null 2>&1 || true
}

# debian_unpack PACKAGE GLOB: puts the package's files that match under $scratch/root.
debian_unpack() {
	mkdir -p "$scratch/root"
	(cd "$scratch" && debian_apt apt-get download "$1") >/dev/null 2>&1 &&
		dpkg-deb --fsys-tarfile "$scratch/$1"_*.deb | tar -x -C "$scratch/root" --wildcards "$2"
}

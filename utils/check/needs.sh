# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# What the checks need. A "# needs:" line names Debian packages, but what counts is the tool that
# each stands for, wherever it came from. Sourced after common.sh.

need_program() {
	tool=$1
	have "$1"
}

need_header() {
	tool="<$1>"
	echo "#include $tool" | gcc -E - >/dev/null 2>&1
}

need_module() {
	tool="Python's $1"
	/usr/bin/python3 -c "import $1" 2>/dev/null
}

need_library() {
	tool="$2 for $1"
	[ -f "$("$1" -print-file-name="$2" 2>/dev/null)" ]
}

need_package() {
	tool="pkg-config's $1"
	pkg-config --exists "$1" 2>/dev/null
}

need_llvm() {
	tool="$1 $2"
	utils/check/llvm.sh "$1" --version >/dev/null 2>&1
}

# is_present PACKAGE: also sets $tool to what it looked for.
is_present() {
	case $1 in
	apt-utils) need_program apt-ftparchive ;;
	bsdutils) need_program script ;;
	clang-format-* | clang-tidy-*) need_llvm "${1%-*}" "${1##*-}" ;;
	device-tree-compiler) need_program dtc ;;
	gcc-*-linux-gnu) need_program "${1#gcc-}-gcc" ;;
	lava-dispatcher) need_program lava-run ;;
	libc6-dev) need_header stdio.h ;;
	libc6-dev-arm64-cross) need_library aarch64-linux-gnu-gcc libc.a ;;
	libc6-dev-i386-cross) need_library i686-linux-gnu-gcc libc.a ;;
	libc6-dev-ppc64el-cross) need_library powerpc64le-linux-gnu-gcc libc.a ;;
	libc6-dev-riscv64-cross) need_library riscv64-linux-gnu-gcc libc.a ;;
	libclang-rt-dev)
		need_library clang "libclang_rt.fuzzer-$(uname -m).a" ||
			need_library clang libclang_rt.fuzzer.a
		;;
	libglib2.0-dev) need_package glib-2.0 ;;
	libpfm4-dev) need_header perfmon/pfmlib.h ;;
	libxml2-utils) need_program xmllint ;;
	linux-perf) need_program perf ;;
	man-db) need_program man ;;
	musl-tools) need_program musl-gcc ;;
	ninja-build) need_program ninja ;;
	python3-*) need_module "$(echo "${1#python3-}" | tr - _)" ;;
	qemu-system-arm) need_program qemu-system-aarch64 ;;
	qemu-system-ppc) need_program qemu-system-ppc64 ;;
	qemu-system-x86) need_program qemu-system-x86_64 ;;
	time) need_program /usr/bin/time ;;
	util-linux) need_program setpriv && need_program prlimit ;;
	xz-utils) need_program xz ;;
	zlib1g-dev) need_header zlib.h ;;
	*) need_program "$1" ;;
	esac
}

# find_missing SCRIPT...: sets $packages and $tools.
find_missing() {
	packages='' tools=''
	for package in gcc make libc6-dev xz-utils $(sed -n 's/^# needs://p' "$@" | tr ' ' '\n' | sort -u); do
		! is_present "$package" || continue
		packages="$packages $package" tools="${tools:+$tools, }$tool"
	done
}

# satisfy_needs SCRIPT...: with apt, installs what is lacking. Otherwise names it, and dies.
satisfy_needs() {
	find_missing "$@"
	[ -n "$packages" ] || return 0
	have apt-get || die "the checks need $tools (in Debian:$packages)"
	say "installing$packages"
	root=$([ "$(id -u)" = 0 ] || echo sudo)
	# One source that fails to update need not be one that has the packages.
	$root apt-get update -qq || true
	# shellcheck disable=SC2086
	$root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
		$packages >/dev/null || die "cannot install$packages"
}

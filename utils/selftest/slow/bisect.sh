# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# git bisect run finds a fault, past kernels that do not build or boot.
# needs: git flex bison bc gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-system-arm
. utils/selftest/lib/check.sh || exit

linux=$(utils/deps/kernel_tree.sh) || exit 1
build_plain suite
top=$PWD
# The history holds the one file that it changes, laid over the cached tree for each build.
file=kernel/events/core.c
install -D -m 644 "$linux/$file" "$tmp/history/linux/$file"
cd "$tmp/history" || exit 1
git init -q

# commit SUBJECT [SED-SCRIPT]
commit() {
	sed -i "${2:-}" "linux/$file"
	[ -z "${2:-}" ] || ! git diff --quiet || exit 1
	git add .
	git -c user.name=check -c user.email=check@invalid commit -q --allow-empty -m "$1"
	git tag "$1"
}

commit good
commit early
commit unbuildable '1i #error typo'
commit unbootable '1d; /^void __init perf_event_init(void)/,/^}/s/^}/panic("planted");\n}/'
commit fixed '/^panic("planted");/d'
commit culprit '/^static void _perf_event_reset/,/^}/s/local64_set(&event->count, 0)/local64_set(\&event->count, 1)/'
commit bad
# After the fault is gone again: a reset does nothing, one time in 100.
commit mended 's/local64_set(&event->count, 1)/local64_set(\&event->count, 0)/'
commit rare '/^static void _perf_event_reset/,/^}/s/^{/{ static int n; if (++n % 100 == 0) return;/'

build="'$top/utils/deps/build_kernel.sh' --overlay linux --copy '$tmp/kernel' arm64"
set -- "$top/utils/ci/bisect.sh" "$build" --vm arm64 --kernel "$tmp/kernel/Image"

finds_the_culprit() {
	git bisect start bad good >/dev/null
	git checkout -q unbuildable
	exits 0 git bisect run "$@" reset/single:single.page_faults.stopped
	prints "^$(git rev-parse culprit) is the first bad commit"
	git bisect log >"$tmp/out"
	prints '^# skip: .* unbuildable$'
}

skips_without_a_boot() {
	git checkout -q unbootable
	exits 125 "$@" reset/single
}

repeats_find_a_rare_fault() {
	git checkout -q rare
	exits 0 "$@" reset/single:single.page_faults.stopped
	exits 1 "$@" --repeat 200 reset/single:single.page_faults.stopped
	prints '^#   failed in 1 of [0-9]+ iterations'
}

check 'it finds the culprit' finds_the_culprit "$@"
check 'a kernel that does not boot is skipped' skips_without_a_boot "$@"
check 'with --repeat, a rare fault is bad' repeats_find_a_rare_fault "$@"
check 'a mistyped pattern ends the bisection' exits 255 "$@" nothing-is-called-so
check 'so does a mistyped build command' exits 255 "$1" no-such-command --vm arm64
finish

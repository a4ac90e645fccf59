#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# suite.sh [GROUP...]: times the suite beside an older commit of it, each in a fresh copy.
# The groups are native, arm64, skylake and options. BASE names the commit, and is empty for none.
# KERNEL names the arm64 guests' image.
set -eu
cd "$(dirname "$0")/../.." || exit
# shellcheck source=utils/deps/common.sh
. utils/deps/common.sh
# shellcheck source=utils/install/copy.sh
. utils/install/copy.sh
unset MAKEFLAGS MAKELEVEL O WERROR CFLAGS CROSS_COMPILE

[ -x /usr/bin/time ] || die "the benchmarks need: sudo apt-get install time"
make_scratch
base=${BASE-591fa75}
one_case=time/bracket:bracket.instructions.passes_while_enabled
kernel=$(realpath "${KERNEL:-$(utils/deps/guest_kernel.sh arm64)}")

# Neither copy has a build, and nothing that is timed downloads.
utils/deps/headers.sh "$scratch/headers"
copy_source "$scratch/ours" "$scratch/headers"
mkdir "$scratch/base"
if [ -n "$base" ] && git cat-file -e "$base" 2>/dev/null; then
	git archive "$base" | tar -x -C "$scratch/base"
	cp -R "$scratch/headers" "$scratch/base/kernel-headers"
fi

# measure COPY ARGUMENT...: prints the wall and CPU seconds of run_tests.sh, or dashes.
measure() {
	copy=$scratch/$1 status=0
	shift
	[ -e "$copy/run_tests.sh" ] || { echo - - && return; }
	/usr/bin/time -o "$scratch/time" -f '%e %U %S' "$copy/run_tests.sh" "$@" >"$scratch/log" 2>&1 ||
		status=$?
	# The older suite does not know a newer kernel's defects, so a failed case is no error.
	case $status in
	0 | 1) awk 'END { printf "%.1f %.1f\n", $1, $2 + $3 }' "$scratch/time" ;;
	*) say "run_tests.sh $*: $(tail -n 1 "$scratch/log")" && echo - - ;;
	esac
}

# row WHAT OURS BASE [TARGET]: a target is a figure, or a share of the base's, such as 0.5x.
row() {
	echo "$2 $3" | awk -v what="$1" -v target="${4:-}" '{
		limit = target ~ /x/ ? target * $3 : target + 0
		verdict = !limit || $1 == "-" ? "" : $1 <= limit ? "met" : "MISSED"
		printf "%-44s %6s %6s %8s %6s  %-6s %s\n", what, $1, $2, $3, $4, target, verdict
	}'
}

# both WHAT TARGET ARGUMENT...
both() {
	what=$1 target=$2
	shift 2
	row "$what" "$(measure ours "$@")" "$(measure base "$@")" "$target"
}

# ours WHAT ARGUMENT...: for what the base cannot do.
ours() {
	what=$1
	shift
	row "$what" "$(measure ours "$@")" '- -'
}

in_arm64() {
	"$@" --vm arm64 --kernel "$kernel"
}

megabytes() {
	du -sb "$scratch/$1" 2>/dev/null | awk '{ size = $1 } END { print size ? sprintf("%.1f", size / 1e6) : "-", "-" }'
}

bench_native() {
	both 'first run in a fresh clone' 0.5x
	both 'natively, whole' 1x
}

bench_arm64() {
	in_arm64 both 'one case in arm64, with its first build' '' $one_case
	in_arm64 both '--vm arm64, whole' 0.5x
	# Without --kernel, ours resumes the snapshot that its first short run has saved.
	measure ours --vm arm64 $one_case >/dev/null
	for copy in ours base; do
		[ ! -e "$scratch/$copy/tests" ] || echo >>"$scratch/$copy/tests/time/bracket.c"
	done
	row 'edit a test, and run one case in arm64' \
		"$(measure ours --vm arm64 ${KERNEL:+--kernel "$kernel"} $one_case)" \
		"$(in_arm64 measure base $one_case)" 2
	row 'the tests in an initramfs or a bundle, MB' "$(megabytes ours/build/guest/arm64/all-tests)" \
		"$(megabytes base/build/guest/arm64/tests)" 10
}

bench_skylake() {
	"$scratch/ours/utils/guest/prepare.sh" skylake --kernel= >/dev/null
	make -s -C "$scratch/ours" -j"$(nproc)" runner
	row '--vm skylake, whole' "$(measure ours --vm skylake)" '- -' 30
}

# Runs the command that --gdb prints.
attach_debugger() {
	until grep -q 'target remote' "$scratch/log" 2>/dev/null; do
		[ ! -e "$scratch/ended" ] || return 0
		sleep 0.05
	done
	eval "$(grep 'target remote' "$scratch/log") -batch -ex detach" >/dev/null 2>&1
}

bench_options() {
	"$scratch/ours/utils/guest/prepare.sh" arm64 --shell --symbols >/dev/null
	make -s -C "$scratch/ours" -j"$(nproc)" suite
	in_arm64 ours 'a sixth of arm64, --jobs 1' --shard 1/6 --jobs 1
	in_arm64 ours 'a sixth of arm64, --jobs 2' --shard 1/6 --jobs 2
	measure ours --vm arm64 $one_case >/dev/null
	ours 'one case in arm64, from the snapshot' --vm arm64 $one_case
	in_arm64 ours 'one case in arm64, with a boot' $one_case
	in_arm64 ours '  --symbols' --symbols $one_case
	in_arm64 ours '  --console' --console "$scratch/console" $one_case
	[ -n "${KERNEL:-}" ] ||
		in_arm64 ours "  --modules, Debian's PMU drivers" --modules "$(utils/deps/guest_modules.sh "$kernel")/perf" $one_case
	if have gdb-multiarch; then
		attach_debugger &
		in_arm64 ours '  --gdb, attach and detach' --gdb $one_case
		touch "$scratch/ended" && wait
	fi
	in_arm64 ours '  -smp 64' --qemu-args '-smp 64' $one_case
	echo true | in_arm64 ours '--shell, one command' --shell
	in_arm64 ours '--event r8 --counts instructions, counting/' --event r8 --counts instructions counting/
	in_arm64 ours "a survey of the PMU's events" advertised/survey
	native_case=time/bracket:bracket.task_clock.passes_while_enabled
	ours 'one case natively' $native_case
	ours '  --trace' --trace $native_case
	ours '  --no-fork' --no-fork $native_case
	ours '  --repeat 100' --repeat 100 $native_case
}

[ $# != 0 ] || set -- native arm64 skylake options
for group; do
	case $group in
	native | arm64 | skylake | options) ;;
	*) die "unknown group '$group': choose from native arm64 skylake options" ;;
	esac
done
printf '%-44s %6s %6s %8s %6s  %s\n' 'seconds' wall CPU "${base:-base}" CPU target
for group; do
	"bench_$group"
done

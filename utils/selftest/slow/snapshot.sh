# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# needs: qemu-system-arm gcc-aarch64-linux-gnu libc6-dev-arm64-cross
# The snapshot that a short run resumes in place of a boot.
. utils/selftest/lib/check.sh || exit
. utils/selftest/lib/path.sh || exit

build_plain runner
export PMU_SELFTESTS_SOURCE="$PWD" MULTICALL_SOURCES='tests/scope/hotplug.c tests/time/bracket.c'
one_case=time/bracket:bracket.instructions.passes_while_enabled
utils/guest/prepare.sh arm64 --kernel= >/dev/null || exit 1

# A cache with the usual downloads, and without a snapshot.
mkdir -p "$tmp/cache/pmu-selftests"
for entry in "${XDG_CACHE_HOME:-$HOME/.cache}"/pmu-selftests/libpfm-*; do
	cp -R "$entry" "$tmp/cache/pmu-selftests"
done
ln -s "${XDG_CACHE_HOME:-$HOME/.cache}/pmu-selftests/kernels" "$tmp/cache/pmu-selftests"
export XDG_CACHE_HOME="$tmp/cache"
snapshots=$tmp/cache/pmu-selftests/snapshots

# Each start of QEMU adds "save", "resume" or "boot" to $tmp/starts. REFUSED names one that fails.
qemu=$(command -v qemu-system-aarch64)
without qemu-system-aarch64
stand_in qemu-system-aarch64 "case \$* in
	--version) how=version ;; *-monitor*) how=save ;; *-incoming*) how=resume ;; *) how=boot ;; esac
	[ \$how = version ] || echo \$how >>'$tmp/starts'
	[ \$how != \"\$REFUSED\" ] && exec $qemu \"\$@\""

# starts 'HOW...' ARGUMENT...: the run passes, with one header, and starts QEMU in these ways.
starts() {
	ways=$1
	shift
	: >"$tmp/starts"
	exits 0 "$plain/pmu-selftests" --vm arm64 "$@"
	prints '^ok [0-9]+ [^ ]+$'
	[ "$(grep -c '^# suite: ' "$tmp/out")" = 1 ] || fail 'not one header'
	[ "$(paste -sd ' ' "$tmp/starts")" = "$ways" ] || fail "QEMU's starts: $(cat "$tmp/starts")"
}

# refusing HOW 'HOW...'
refusing() {
	export REFUSED="$1"
	starts "$2" $one_case
}

replaces_a_damaged_one() {
	truncate -s 1M "$(find "$snapshots" -type f ! -name '*.*')"
	touch "$snapshots/0"
	starts 'save resume' $one_case
	[ ! -e "$snapshots/0" ] || fail 'an older snapshot stays'
}

check 'a QEMU that cannot save boots' refusing save 'save boot'
check 'the first short run saves the guest' starts 'save resume' $one_case
check 'the next resumes it, and can restart a CPU' starts resume scope/hotplug
check 'so do several guests' starts 'resume resume' --jobs 2 time/bracket
check 'a QEMU that cannot resume boots' refusing resume 'resume boot'
check 'a damaged snapshot is replaced, and is the only one' replaces_a_damaged_one
check 'another command line boots' starts boot --append nosmp $one_case
check 'a long run boots' starts boot --jobs 1 --repeat 101 $one_case
finish

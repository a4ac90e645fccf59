#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# run.sh [--all | SCRIPT...]: installs what the project's checks need, runs them, and adds up.
set -eu
cd "$(dirname "$0")/../.." || exit
# shellcheck source=utils/deps/common.sh
. utils/deps/common.sh

case ${1:-} in
'') set -- utils/selftest/*.sh ;;
--all) set -- utils/selftest/*.sh utils/selftest/slow/*.sh ;;
esac

# Each script names its Debian packages in "# needs:" lines.
install_packages() {
	missing=
	for package in gcc make libc6-dev xz-utils $(sed -n 's/^# needs://p' "$@" | tr ' ' '\n' | sort -u); do
		dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
			missing="$missing $package"
	done
	[ -n "$missing" ] || return 0
	have apt-get || die "the checks need these Debian packages:$missing"
	say "installing$missing"
	root=$([ "$(id -u)" = 0 ] || echo sudo)
	# One source that fails to update need not be one that has the packages.
	$root apt-get update -qq || true
	# shellcheck disable=SC2086
	$root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
		$missing >/dev/null || die "cannot install$missing"
}

install_packages "$@"
unset MAKEFLAGS MAKELEVEL
mkdir -p "${O:=build}/check"
export O
passed=0 failed=0
for script; do
	log=$O/check/$(basename "$script" .sh).log
	started=$(date +%s)
	status=0
	sh "$script" >"$log" 2>&1 </dev/null || status=$?
	good=$(grep '^ok ' "$log" | grep -vc '# SKIP' || true)
	bad=$(grep -c '^not ok ' "$log" || true)
	if [ "$bad" = 0 ] && { [ $status != 0 ] || [ "$good" = 0 ]; }; then
		bad=1
	fi
	[ "$bad" = 0 ] || grep -Ev '^(ok |# RUN )' "$log" | tail -n 200
	printf '%-36s %5s ok %3s not ok %4s s\n' "$script" "$good" "$bad" $(($(date +%s) - started))
	passed=$((passed + good)) failed=$((failed + bad))
done
echo "$passed passed, $failed failed"
[ $failed = 0 ]

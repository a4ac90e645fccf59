# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# What the project's own shell tests share. Sourced, in the top directory.
set -u

# The checks have builds of their own: one as users get it, and one with the sanitizers.
plain=${O:-build}/check/plain
sanitized=${O:-build}/check/sanitized
export O="$plain" WERROR=1

tmp=$(mktemp -d) || exit 1
readonly tmp
trap 'rm -rf "${tmp:?}"' EXIT
trap 'exit 130' HUP INT TERM
failures=0

# build_plain TARGET...
build_plain() {
	make -s -j"$(nproc)" "$@" || exit 1
}

# The programs, the C tests of this directory and the fixtures, with ASan and UBSan.
build_sanitized() {
	make -s -j"$(nproc)" O="$sanitized" \
		CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all' self || exit 1
}

# check NAME COMMAND...: one result. The command's output shows only if it fails.
check() {
	check_name=$1
	shift
	if ("$@") >"$tmp/check.log" 2>&1; then
		echo "ok - $check_name"
	else
		sed 's/^/# /' "$tmp/check.log"
		echo "not ok - $check_name"
		failures=$((failures + 1))
	fi
}

# The rest are for use inside a check, which ends at the first that fails.
fail() {
	echo "$*"
	tail -n 40 "$tmp/out" "$tmp/err" 2>/dev/null
	exit 1
}

# exits STATUS COMMAND...: keeps the output in $tmp/out and $tmp/err.
exits() {
	expected=$1 status=0
	shift
	"$@" >"$tmp/out" 2>"$tmp/err" || status=$?
	[ $status = "$expected" ] || fail "$*: exit status $status, expected $expected"
}

# prints REGEX, lacks REGEX: about the last command's standard output.
prints() {
	grep -Eq -- "$1" "$tmp/out" || fail "no line matches: $1"
}

lacks() {
	! grep -Eq -- "$1" "$tmp/out" || fail "a line matches: $1"
}

# refuses REGEX COMMAND...: it exits 2, with one line of error and nothing else.
refuses() {
	message=$1
	shift
	exits 2 "$@"
	[ ! -s "$tmp/out" ] || fail "$*: wrote to standard output"
	[ "$(wc -l <"$tmp/err")" = 1 ] || fail "$*: the error is not one line"
	grep -Eq -- "$message" "$tmp/err" || fail "$*: the error does not match: $message"
}

finish() {
	[ $failures = 0 ]
}

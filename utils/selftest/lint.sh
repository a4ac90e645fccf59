# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# needs: clang-format clang-tidy shellcheck
. utils/selftest/lib/check.sh || exit

# files FIND-TEST...
files() {
	for folder in pmu lib tests utils examples docs .ci run_tests.sh Makefile; do
		[ ! -e $folder ] || find $folder -type f \( "$@" \)
	done
}

has_format() {
	files -name '*.[ch]' | xargs clang-format --dry-run -Werror
}

passes_shellcheck() {
	files -name '*.sh' -o -path .ci/run | xargs shellcheck -x
}

# rejects REGEX [EXCEPTION]: shellcheck sees only some of these, and none under set -e.
rejects() {
	! files -name '*.sh' -o -path .ci/run | xargs grep -nP "^[^#]*$1" | grep -vP "${2:-^$}"
}

has_licence() {
	! files -name '*.[ch]' -o -name '*.sh' -o -name '*.mk' -o -name Makefile |
		xargs grep -L SPDX-License-Identifier | grep .
}

includes_point_one_way() {
	! grep -rE '#include "(lib|tests|utils)/' pmu && ! grep -rE '#include "(tests|utils)/' lib
}

check 'gcc has no warning' build_plain all
check 'clang-format changes nothing' has_format
check 'clang-tidy finds nothing' build_plain -k tidy
check 'shellcheck finds nothing' passes_shellcheck
# shellcheck disable=SC2016
check 'what is removed is never named by an empty variable' rejects '\br[m](dir)? .*"\$(?!\{\w+:\?)'
check 'a failure to make a temporary file ends the script' rejects '\bmk[t]emp' '\) \|\| exit|if ! '
check 'a failure to change directory ends the command' rejects '\bc[d] ' '\bc[d] .*(&&|\|\| exit)'
check 'a check ends if it cannot load its helpers' rejects '(?<!.)\. tests/' '\|\| exit'
check 'each file names its licence' has_licence
check 'includes point one way' includes_point_one_way
finish

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# The suite as one of a kernel tree's selftests.
# needs: perl rsync
. utils/selftest/lib/check.sh || exit

linux=$(utils/deps/kernel_tree.sh 7.3) || exit 1
build_plain all
pmu=$(realpath "$plain/pmu")
"$plain/pmu-selftests" >"$tmp/runner.log"

# Just the parts that kselftest needs, since the cached tree is not to be written to.
selftests=$tmp/linux/tools/testing/selftests
mkdir -p "$selftests"
ln -s "$linux/include" "$linux/scripts" "$tmp/linux"
(cd "$linux/tools/testing/selftests" &&
	cp -R Makefile lib.mk kselftest kselftest*.h run_kselftest.sh "$selftests")
# shellcheck source=utils/install/copy.sh
. utils/install/copy.sh || exit
copy_source "$selftests/pmu" "$plain/include"
rm -r "${selftests:?}/pmu/kernel-headers" "${selftests:?}/pmu/utils"
unset O

kselftest() {
	exits 0 env XDG_CACHE_HOME="$tmp/no cache" make -s -C "$selftests" -j"$(nproc)" TARGETS=pmu \
		FORCE_TARGETS=1 "$@"
	[ ! -s "$tmp/err" ] || fail 'it complains'
}

passes_each_binary() {
	lacks '^not ok'
	prints '^# timeout set to 600$'
	[ "$(grep -c '^ok ' "$tmp/out")" = "$(find "$plain/tests" -type f | wc -l)" ] ||
		fail 'not one result for each binary'
	# kselftest's own advice is not nested.
	lacks '^# # .*skipped test\(s\) detected'
	cp "$tmp/out" "$tmp/log"
}

runs_tests() {
	kselftest run_tests
	passes_each_binary
	exits 1 "$pmu" compare "$tmp/runner.log" "$tmp/log"
	prints 'kselftest printed no plan'
}

installs() {
	kselftest install INSTALL_PATH="$tmp/installed" KSFT_INSTALL_PATH="$tmp/installed"
	cmp config "$tmp/installed/pmu/config" || fail 'no config'
	kselftest clean
	! find "$selftests/pmu" -name '*.o' -o -name counting_exact | grep . || fail 'not clean'
	rm -r "${selftests:?}"
	# It reopens its output, and would overwrite a file.
	"$tmp/installed/run_kselftest.sh" -c pmu | cat >"$tmp/out"
	passes_each_binary
	exits 0 "$pmu" compare "$tmp/runner.log" "$tmp/log"
	sed '/^ok 2 selftests/q' "$tmp/log" >"$tmp/cut"
	exits 1 "$pmu" compare "$tmp/cut" "$tmp/cut"
	prints 'truncated: line 2 plans'
}

# PROC_SYSCTL is for older trees, in which SYSCTL has no prompt.
names_real_options() {
	sed '/PROC_SYSCTL/d; s/^CONFIG_\(.*\)=.*/\1/' config | while read -r option; do
		grep -Eqr --include='Kconfig*' "^(menu)?config $option\$" "$linux/init" "$linux/kernel" \
			"$linux/fs" "$linux/arch" || fail "no CONFIG_$option"
	done
}

# The three ignored checks take a macro that expands to a definition or initializer for a statement.
passes_checkpatch() {
	find pmu lib tests -name '*.[ch]' -print0 |
		xargs -0 -n 40 -P "$(nproc)" perl "$linux/scripts/checkpatch.pl" --no-tree --terse -f \
			--ignore BRACKET_SPACE,COMPLEX_MACRO,MULTISTATEMENT_MACRO_USE_DO_WHILE >"$tmp/out"
	prints '^total: '
	! grep ' ERROR: ' "$tmp/out"
}

check 'make run_tests' runs_tests
check 'make install, clean and run_kselftest.sh' installs
check 'config names real options' names_real_options
check 'checkpatch finds no error' passes_checkpatch
finish

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# The recipes for GitHub and GitLab: their linters take them, and their commands give the reports.
# needs: python3-yaml gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-system-arm
. utils/selftest/lib/check.sh || exit

# Debian has neither linter.
linters=${XDG_CACHE_HOME:-${HOME:?}/.cache}/pmu-selftests/linters
PATH=$PATH:$linters/bin
if [ ! -d "$linters" ] && command -v micromamba >/dev/null; then
	micromamba create -y -q -p "$linters" -c conda-forge actionlint check-jsonschema || exit 1
fi

# lint NAME LINTER ARGUMENT...
lint() {
	if command -v "$2" >/dev/null; then
		check "$@"
	else
		echo "ok - $1 # SKIP install $2, or micromamba"
	fi
}

# runs_step RECIPE PYTHON-EXPRESSION VARIABLE=VALUE...: in a repository laid out as it expects.
runs_step() {
	step=$(/usr/bin/python3 -c "import yaml; y = yaml.safe_load(open('utils/ci/$1')); print($2)")
	mkdir "$tmp/$1"
	ln -s "$PWD" "$tmp/$1/pmu-selftests"
	cd "$tmp/$1" || exit 1
	shift 2
	exits 0 env "$@" sh -ec "$step"
	prints '^# Totals: pass:[1-9]'
	grep -q '</testsuites>' results.xml && grep -q '</html>' results.html
}

lint 'actionlint takes the workflow' actionlint utils/ci/github.yml
lint "GitLab's schema takes the job" check-jsonschema --builtin-schema vendor.gitlab-ci utils/ci/gitlab.yml
check "the workflow's step" runs_step github.yml "y['jobs']['guest']['steps'][2]['run']" SHARD=2/50
check "the job's script" runs_step gitlab.yml "y['pmu-selftests']['script'][0]" \
	CI_NODE_INDEX=3 CI_NODE_TOTAL=50
finish

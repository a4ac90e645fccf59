# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# needs: python3 flake8 mypy
# The fault lab's tooling, without a kernel. utils/selftest/slow/lab.sh boots one.
. utils/selftest/lib/check.sh || exit

lab=utils/lab/lab.py

passes() {
	PYTHONPATH=utils/lab python3 -B -m unittest discover -s utils/lab/tests -p "$1.py"
}

has_licence() {
	! find utils/lab utils/deps/configs -type f -exec grep -L SPDX-License-Identifier {} + | grep .
}

refuses_bad_options() {
	exits 2 $lab run --jobs 0
	exits 2 $lab run --seed one
	exits 2 $lab walk
}

check 'flake8 finds nothing' flake8 --max-line-length 100 utils/lab
check 'mypy finds nothing' mypy --strict --cache-dir "$plain/mypy" utils/lab
check 'each file names its licence' has_licence
check 'faults and mutations change compiled code as they say' passes test_faults
check 'verdicts and scores follow from the runs' passes test_verdicts
check 'bad options are refused' refuses_bad_options
check 'an unknown fragment is refused' refuses 'no fragment' utils/deps/build_kernel.sh arm64 none
check 'an unknown guest is refused' refuses 'unknown guest' utils/deps/build_kernel.sh vax
finish

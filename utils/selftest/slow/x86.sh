# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# needs: qemu-system-x86 libglib2.0-dev ninja-build patch pkg-config zlib1g-dev
# The whole suite on Intel's driver. guests.sh has the other x86 guests.
. utils/selftest/lib/check.sh || exit

passes_on_skylake() {
	exits 0 ./run_tests.sh --vm skylake --require hardware,multiplex,sampling
	lacks '# XPASS'
	prints '^ok .*pebs_with_a_large_buffer$'
	prints '^ok .*lbr_has_each_branch_of_the_loop$'
}

overrides_a_property() {
	exits 4 ./run_tests.sh --vm skylake --qemu-args '-global x86_64-cpu.hypervisor=on' intel_pebs
	prints "# SKIP needs Intel's PEBS"
}

check 'skylake passes, with PEBS and LBR' passes_on_skylake
check '-global overrides one property of the CPU, and keeps the PMU' overrides_a_property
finish

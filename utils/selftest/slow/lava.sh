# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# LAVA's dispatcher runs our test definition, in two shards, on a board that is a guest. Needs root.
# needs: lava-dispatcher git cpio gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-system-arm
. utils/selftest/lib/check.sh || exit
. utils/selftest/lib/board.sh || exit

build_plain all
bundle=$(build_plain CROSS_COMPILE=aarch64-linux-gnu- bundle) || exit 1
kernel=$(utils/deps/guest_kernel.sh arm64) || exit 1
job=pmu$$

mkdir -p "$tmp/definition/utils" "$tmp/root/suite"
cp -R utils/ci "$tmp/definition/utils"
git -C "$tmp/definition" init -q
git -C "$tmp/definition" add .
git -C "$tmp/definition" -c user.name=check -c user.email=check@invalid commit -qm check

tar -xzf "$bundle" -C "$tmp/root/suite" --strip-components=1
cat >"$tmp/root/init" <<-'EOF'
	#!/bin/sh
	/bin/busybox --install -s /bin
	mount -t proc proc /proc
	mount -t sysfs sysfs /sys
	mount -t devtmpfs dev /dev
	tar -xzf /overlay-*.tar.gz
	PS1='board# ' exec setsid cttyhack sh
EOF
chmod 755 "$tmp/root" "$tmp/root/init"
board_pack "$tmp/root"

# In place of a lab's network boot, the scripts that LAVA has made join the initramfs.
cat >"$tmp/connect" <<-EOF
	cd "\$(dirname "\$(find /var/lib/lava/dispatcher/tmp/$job -name 'overlay-*.tar.gz')")" || exit
	ls overlay-*.tar.gz | cpio -o -H newc --quiet >>$tmp/root.cpio
	exec qemu-system-aarch64 $board_machine -smp 2 -display none -serial stdio -no-reboot \
		-kernel $kernel -initrd $tmp/root.cpio -append 'console=ttyAMA0 quiet panic=-1'
EOF
cat >"$tmp/device.yaml" <<-EOF
	commands: {connect: sh $tmp/connect}
	constants:
	  posix: {lava_test_sh_cmd: /bin/sh, lava_test_results_dir: /lava-%s, lava_test_shell_file: ~/.bashrc}
	  kernel-start-message: ''
	  spawn_maxread: '4092'
	  default-shell-prompt: 'lava-test: # '
	  failure_retry: 1
	  boot_retry: 1
	actions:
	  deploy: {methods: {overlay: null}}
	  boot: {connections: {serial: null}, methods: {minimal: null}}
	timeouts: {actions: {}, connections: {}}
EOF

# definition NAME SHARD ARGS
definition() {
	echo "{name: $1, from: git, repository: $tmp/definition, path: utils/ci/lava.yaml,"
	echo " parameters: {RUNNER: /suite/pmu-selftests, SHARD: $2, ARGS: '$3'}},"
}

cat >"$tmp/job.yaml" <<-EOF
	{device_type: board, job_name: check, visibility: public,
	timeouts: {job: {minutes: 10}, action: {minutes: 8}},
	actions: [
	{deploy: {to: overlay, os: oe}},
	{boot: {method: minimal, reset: false, prompts: ['board# ']}},
	{test: {definitions: [
	$(definition one 1/2 '--require hardware counting/read')
	$(definition two 2/2 '--require hardware counting/read')
	$(definition strict 1/1 '--strict orphan_gains_no_time')
	$(definition mistyped 1/1 nothing-is-called-so)
	]}}]}
EOF

# The results that the dispatcher would send to its server: DEFINITION CASE RESULT.
run_job() {
	exits 0 lava-run --job-id "$job" --output-dir "$tmp/lava" --device "$tmp/device.yaml" "$tmp/job.yaml"
	/usr/bin/python3 -c '
import sys, yaml
for entry in map(yaml.safe_load, sys.stdin):
    if entry["lvl"] == "results":
        print(*(entry["msg"][key] for key in ("definition", "case", "result")))
' <"$tmp/err" >"$tmp/results" || fail 'no log'
	cp "$tmp/err" "$tmp/lava.log"
	cp "$tmp/results" "$tmp/out"
	prints '^lava job pass$'
}

has_each_case_once() {
	"$plain/pmu-selftests" --list counting/read | tr /: .. | sort >"$tmp/expected"
	awk '$1 ~ /_(one|two)$/ && $2 != "exit-status" { print $2 }' "$tmp/results" | sort |
		diff "$tmp/expected" -
}

compares_its_log() {
	exits 0 "$plain/pmu" compare "$tmp/lava.log" "$tmp/lava.log"
	prints '^  group/close:[a-z_.]*  FAIL -> FAIL$'
	prints " $("$plain/pmu-selftests" --list counting/read | wc -l) unchanged\$"
}

has_result() {
	grep -Eq "$1" "$tmp/results" || fail "no result matches: $1"
}

check 'the definition fits the schema' /usr/bin/python3 -c '
import yaml, lava_common.schemas.test.testdef as schema
schema.validate(yaml.safe_load(open("utils/ci/lava.yaml")))'
check 'the job completes' run_job
check 'the shards have each case once' has_each_case_once
check 'a pass' has_result 'counting.read.read.instructions.* pass$'
check 'a skip' has_result 'counting.read.read.branches.* skip$'
check 'a failure' has_result '_strict group.close.* fail$'
check 'a clean exit' has_result '_one exit-status pass$'
check 'a refused run' has_result '_mistyped exit-status fail$'
check "pmu compare reads LAVA's log" compares_its_log
finish

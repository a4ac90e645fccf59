#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# fake_sysfs.sh DIR: makes the sysfs of DIR/intel, /hybrid, /biglittle, /amd and /power.
set -eu

# pmu NAME TYPE FILE=TEXT...
pmu() {
	dir=$machine/bus/event_source/devices/$1
	mkdir -p "$dir/format" "$dir/events"
	echo "$2" >"$dir/type"
	shift 2
	for file; do
		printf '%s\n' "${file#*=}" >"$dir/${file%%=*}"
	done
}

# tracepoint SYSTEM NAME ID
tracepoint() {
	dir=$machine/kernel/tracing/events/$1/$2
	mkdir -p "$dir"
	echo "$3" >"$dir/id"
	printf 'name: %s\nID: %s\nformat:\n\nprint fmt: ""\n' "$2" "$3" >"$dir/format"
}

# start DIR [CPUS]
start() {
	machine=$1
	mkdir -p "$machine/devices/system/cpu"
	for file in online possible present; do
		echo "${2:-0-1}" >"$machine/devices/system/cpu/$file"
	done
	pmu software 1
	pmu tracepoint 2
	pmu breakpoint 5
	tracepoint sched sched_switch 300
	tracepoint sched sched_wakeup 301
	tracepoint xhci-hcd Ring 302
	tracepoint lock up 303
}

intel_core() {
	pmu "$@" format/event=config:0-7,32-35 format/umask=config:8-15 format/edge=config:18 \
		format/inv=config:23 format/cmask=config:24-31 format/ldlat=config1:0-15 \
		format/offcore_rsp=config1:0-63 events/cpu-cycles=event=0x3c \
		events/instructions=event=0xc0 events/mem-loads=event=0xcd,umask=0x1,ldlat=3 \
		events/slots=event=0x00,umask=0x4
}

start "${1:?}/intel"
intel_core cpu 4
pmu msr 9 format/event=config:0-63 events/tsc=event=0x00 events/smi=event=0x04
pmu power 10 cpumask=0 format/event=config:0-7 events/energy-pkg=event=0x02 \
	events/energy-pkg.unit=Joules events/energy-pkg.scale=2.3283064365386962890625e-10
for unit in 0 1; do
	pmu uncore_imc_$unit 1$((unit + 1)) cpumask=0 format/event=config:0-7 \
		format/umask=config:8-15 events/cas_count_read=event=0x04,umask=0x03
done
pmu hv 13 cpumask=0 format/offset=config:32-63 format/core=config2:0-15 \
	format/filter=config4:8-63 \
	'events/PM_Cycles=offset=0x8,core=?'

start "${1:?}/hybrid"
intel_core cpu_core 4 cpus=0
intel_core cpu_atom 8 cpus=1
# As the hybrid driver pads some.
printf '\0\0' >>"$dir/events/mem-loads"

start "${1:?}/biglittle"
pmu armv8_cortex_a53 8 cpus=0 format/event=config:0-15 events/cpu_cycles=event=0x0011 \
	events/inst_retired=event=0x0008
pmu armv8_cortex_a72 9 cpus=1 format/event=config:0-15 events/cpu_cycles=event=0x0011 \
	events/inst_retired=event=0x0008 events/l2d_cache=event=0x0016
pmu odd 10 format/event=config:0-7 format/wide=config:60-64 format/lost=config9:0 \
	events/too_big=event=0x100 events/stray=colour=1 events/quoted=event=1 \
	"events/quoted.unit=\"\\$(printf '\033')" events/endless=event=2 events/endless.scale=inf

start "${1:?}/amd" 0-2047
pmu cpu 4 format/event=config:0-7,32-35 events/cpu-cycles=event=0x76
pmu ibs_op 11 format/cnt_ctl=config:19
pmu amd_l3 12 cpumask=0,8,1024,2040 format/event=config:0-7

start "${1:?}/power" 0,8,16,24
pmu cpu 4 format/event=config:0-51 events/cpu-cycles=event=0x1e
pmu hv_24x7 9 cpumask=0 format/offset=config:32-63
pmu nest_mcs01_imc 10 cpumask=0,16 format/event=config:0-31
pmu thread_imc 11 format/event=config:0-31

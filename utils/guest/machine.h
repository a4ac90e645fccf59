/* SPDX-License-Identifier: GPL-2.0 */
/* The guests, and the QEMU command that starts each. */
#ifndef UTILS_GUEST_MACHINE_H
#define UTILS_GUEST_MACHINE_H

#include "utils/runner/options.h"

struct machine {
	const char *name;
	/* NULL for qemu.sh. */
	const char *qemu;
	/* Pairs of an option and its value. The user's options replace those of the same name. */
	const char *options;
	const char *kernel_args;
	/* What marks a kernel image that is not ELF. */
	const char *magic;
	size_t magic_offset;
};

struct boot {
	const char *kernel, *initramfs;
	/* If set, the guest waits there for a debugger. */
	const char *gdb_socket;
	/* If set, the descriptor of a snapshot to resume. The loader in it takes the initramfs. */
	int snapshot;
	/* The console is the user's terminal, or the caller adds one. */
	bool at_terminal, without_console;
};

/* Dies if there is none of that name. */
const struct machine *machine_find(const char *name);
/* Dies unless the machine could boot this file. */
void machine_check_kernel(const struct machine *machine, const char *image);
/* Whether the user's options leave the PMU to QEMU's emulation. */
bool machine_is_emulated(const struct options *options);
/* Whether they leave it on one core, and name no file or port that two QEMUs cannot share. */
bool machine_runs_beside_itself(const struct options *options);
/* 0 if -smp gives only a topology. */
u64 machine_cpus(const struct options *options);
u64 machine_memory_mb(const struct options *options);
/* A NULL-terminated vector, valid until the next call. */
const char *const *machine_command(const struct options *options, const struct boot *boot);

#endif

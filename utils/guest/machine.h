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

/* Dies if there is none of that name. */
const struct machine *machine_find(const char *name);
/* Dies unless the machine could boot this file. */
void machine_check_kernel(const struct machine *machine, const char *image);
/* Whether the user's options leave the PMU to QEMU's emulation. */
bool machine_is_emulated(const struct options *options);
/* A NULL-terminated vector, valid until the next call. */
const char *const *machine_command(const struct machine *machine, const struct options *options,
				   const char *kernel, const char *initramfs);

#endif

/* SPDX-License-Identifier: GPL-2.0 */
/* --modules: finds the kernel modules that a guest is to load. */
#ifndef UTILS_GUEST_MODULES_H
#define UTILS_GUEST_MODULES_H

#include "lib/base/util.h"

struct module {
	char *path;
	/* It was named itself, and not found in a directory. */
	bool required;
};

extern struct module *modules;
extern size_t module_count;

/* A module, or all in a directory. Dies if there is none. */
void modules_add(const char *path);
/* A descriptor of its uncompressed contents, or dies. */
int module_open(const struct module *module);

#endif

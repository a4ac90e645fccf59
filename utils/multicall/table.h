/* SPDX-License-Identifier: GPL-2.0 */
/* The tests in the multi-call binary. build.mk writes the table. */
#ifndef UTILS_MULTICALL_TABLE_H
#define UTILS_MULTICALL_TABLE_H

struct binary {
	/* AREA/BINARY, or NULL at the end of the table. */
	const char *name;
	int (*main)(int argc, char **argv);
};

extern const struct binary binaries[];

#endif

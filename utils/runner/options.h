/* SPDX-License-Identifier: GPL-2.0 */
/* The runner's command line. Options that concern the binaries only set their settings. */
#ifndef UTILS_RUNNER_OPTIONS_H
#define UTILS_RUNNER_OPTIONS_H

#include "utils/runner/shard.h"

struct options {
	const char **patterns, **excludes;
	size_t pattern_count, exclude_count;
	bool list;
	/* Its count is 0 without --shard. */
	struct shard shard;
	const char *junit, *html;
	const char *vm, *kernel, *append, *qemu_args, *console;
	const char **modules;
	size_t module_count;
	/* 0 without --jobs. */
	unsigned int jobs;
	bool shell, gdb, symbols;
};

/* Dies on wrong usage. Loads the settings. */
void options_parse(struct options *options, int argc, char **argv);

#endif

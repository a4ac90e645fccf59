// SPDX-License-Identifier: GPL-2.0
/* libFuzzer's entry point for the parser. It runs in a directory that fake_sysfs.sh has filled. */
#include <stdio.h>
#include <stdlib.h>

#include "utils/selftest/lib/names.h"

#define MACHINES 5

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	static const char *const dirs[] = { "intel", "hybrid", "biglittle", "intel", "none" };
	static struct event_names machines[MACHINES];
	size_t which = size % MACHINES, parsed = 0;
	char *text = strndup(data, size);
	const char *broken;

	/* The search for the nearest of the vendor's names is slow, so one machine has them. */
	if (!machines[which].sysfs)
		(which ? event_names_init_plain : event_names_init)(&machines[which], dirs[which]);
	event_names_use_cpu(&machines[which], (int)(size / MACHINES % 3) - 1);
	broken = broken_property(&machines[which], text, &parsed);
	if (broken) {
		fprintf(stderr, "on %s, '%s' breaks: %s\n", dirs[which], text, broken);
		abort();
	}
	free(text);
	return 0;
}

/* SPDX-License-Identifier: GPL-2.0 */
/* The command that pmu count measures. It is held back until its events are open. */
#ifndef UTILS_PMU_COMMAND_H
#define UTILS_PMU_COMMAND_H

#include "lib/base/util.h"

struct held_command {
	const char *name;
	pid_t pid;
	int go_pipe, error_pipe;
};

/* If the caller exits before command_run(), so does the child, without running anything. */
void command_hold(struct held_command *command, char **argv);
/* Returns its status as a shell would. Exits with 126 or 127 if it cannot be executed. */
int command_run(struct held_command *command);

#endif

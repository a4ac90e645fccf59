// SPDX-License-Identifier: GPL-2.0
#include "lib/case/limits.h"
#include "utils/common/spawn.h"

void process_spawn(struct process *process, const char *const argv[])
{
	pid_t pid = process_fork(process);

	if (pid < 0)
		die("cannot start %s: %s", argv[0], limits_remedy(errno));
	if (pid)
		return;
	execvp(argv[0], (char *const *)argv);
	fprintf(stderr, "cannot run %s: %s\n", argv[0], strerror(errno));
	_exit(127);
}

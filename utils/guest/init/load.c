// SPDX-License-Identifier: GPL-2.0
#include <sched.h>
#include <sys/wait.h>

#include "lib/base/clock.h"
#include "utils/guest/init/load.h"
#include "lib/source/workload.h"
#include "pmu/cpus.h"

/* It comes in bursts, as an emulator pays for each instruction and for no idle time. */
#define MAX_LOOPS 3000
#define MAX_PAGES 64
#define MAX_PAUSE (8 * MSEC)

static void burst(unsigned short *seed)
{
	struct cpu_mask cpu = { 0 };
	pid_t child;

	cpu_mask_add(&cpu, seeded_below(seed, sysconf(_SC_NPROCESSORS_CONF)));
	sched_setaffinity(0, sizeof(cpu), (cpu_set_t *)&cpu);
	work_loop(seeded_below(seed, MAX_LOOPS));
	work_touch_pages(seeded_below(seed, MAX_PAGES));
	if (seeded_below(seed, 4))
		return;
	child = fork();
	if (!child)
		_exit(0);
	waitpid(child, NULL, 0);
}

void fork_background_load(void)
{
	unsigned short seed[3] = { wall_ns() };
	pid_t suite = fork();

	if (suite < 0)
		die("cannot fork: %s", strerror(errno));
	while (suite && !waitpid(suite, NULL, WNOHANG)) {
		burst(seed);
		work_sleep(seeded_below(seed, MAX_PAUSE));
	}
	if (suite)
		exit(EXIT_USAGE);
}

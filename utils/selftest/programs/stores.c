// SPDX-License-Identifier: GPL-2.0
/* stores COUNT: it and its child each store to the watched word so many times. */
#include <sys/wait.h>

#include "lib/source/workload.h"

int main(int argc, char **argv)
{
	if (argc != 2)
		die("usage: stores COUNT");
	fork();
	work_store(strtoull(argv[1], NULL, 10));
	wait(NULL);
	return 0;
}

// SPDX-License-Identifier: GPL-2.0
/* The first process of run.sh's guest: runs each line of /commands, split at spaces. */
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/wait.h>
#include <termios.h>

#include "lib/base/util.h"

static bool succeeds(char *line)
{
	char **argv = NULL;
	size_t argc = 0;
	int status = 1;

	for (char *word = strtok(line, " \n"); word; word = strtok(NULL, " \n"))
		APPEND(argv, argc, word);
	APPEND(argv, argc, NULL);
	if (argv[0] && !fork()) {
		execv(argv[0], argv);
		die("cannot run %s: %s", argv[0], strerror(errno));
	}
	wait(&status);
	free(argv);
	return !status;
}

int main(void)
{
	FILE *commands = must(fopen("/commands", "re"));
	bool good = true;
	char line[4096];

	mount("proc", "/proc", "proc", 0, NULL);
	mount("sysfs", "/sys", "sysfs", 0, NULL);
	mount("tracefs", "/sys/kernel/tracing", "tracefs", 0, NULL);
	puts("\n@@ begin");
	fflush(stdout);
	while (fgets(line, sizeof(line), commands))
		good &= succeeds(line);
	fclose(commands);
	printf("@@ %s\n", good ? "success" : "failure");
	fflush(stdout);
	tcdrain(STDOUT_FILENO);
	return reboot(RB_AUTOBOOT);
}

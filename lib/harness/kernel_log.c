// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>

#include "lib/harness/kernel_log.h"
#include "lib/base/settings.h"

/* Enough for the registers and the call trace. */
#define MAX_LINES 50

static int log_fd = -1;

bool kernel_log_open(void)
{
	const char *shared = setting_get("LOG_FD");

	if (shared) {
		log_fd = strtol(shared, NULL, 10);
		return true;
	}
	log_fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK);
	return log_fd >= 0 && lseek(log_fd, 0, SEEK_END) >= 0;
}

bool kernel_log_is_open(void)
{
	return log_fd >= 0;
}

void kernel_log_share(void)
{
	char fd[16];

	snprintf(fd, sizeof(fd), "%d", log_fd);
	setting_set("LOG_FD", fd);
}

bool kernel_log_is_warning(const char *message)
{
	/* Only at the start: programs that write to the log put their own name there. */
	static const char *const openings[] = {
		"WARNING: ",
		"BUG: ",
		"kernel BUG at ",
		"Oops",
		"Internal error: ",
		"Unable to handle kernel ",
		"general protection fault",
		"UBSAN: ",
		"watchdog: BUG: ",
		"rcu: INFO: ",
		"INFO: task ",
		"unchecked MSR access error",
		"Uhhuh. NMI received",
	};

	for (size_t i = 0; i < ARRAY_SIZE(openings); i++)
		if (skip_prefix(message, openings[i]))
			return true;
	return false;
}

const char *kernel_log_next(int fd)
{
	static char record[8192];
	ssize_t got;

	/* EPIPE: records were overwritten before we came to them. */
	while ((got = read(fd, record, sizeof(record) - 1)) > 0 || (got && errno == EPIPE)) {
		record[MAX(got, 0)] = '\0';
		record[strcspn(record, "\n")] = '\0';
		if (strchr(record, ';'))
			return strchr(record, ';') + 1;
	}
	return NULL;
}

const char *kernel_log_warning(FILE *out)
{
	static char first[256];
	int lines = 0;

	for (const char *message; (message = kernel_log_next(log_fd));) {
		if (!lines && !kernel_log_is_warning(message))
			continue;
		if (!lines)
			snprintf(first, sizeof(first), "%s", message);
		if (lines++ < MAX_LINES)
			fprintf(out, "#   kernel: %s\n", message);
	}
	return lines ? first : NULL;
}

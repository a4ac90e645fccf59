// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>

#include "lib/case/case.h"
#include "lib/check/expect.h"
#include "lib/require/features.h"
#include "lib/require/system.h"
#include "pmu/file.h"

#define SYSCTLS "/proc/sys/kernel/"

int system_write(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC), error;
	ssize_t written;

	if (fd < 0)
		return -1;
	written = write(fd, text, strlen(text));
	error = errno;
	close(fd);
	errno = error;
	return written < 0 ? -1 : 0;
}

void system_undo_later(const char *path, const char *text)
{
	struct undo *undo = &case_record->undos[case_record->undo_count];

	REQUIRE(intrusive);
	/* The first text is the original one. */
	for (unsigned int i = 0; i < case_record->undo_count; i++)
		if (!strcmp(case_record->undos[i].path, path))
			return;
	if (case_record->undo_count == MAX_UNDOS || strlen(path) >= sizeof(undo->path) ||
	    (text && strlen(text) >= sizeof(undo->text)))
		case_broken("cannot save the state of %s", path);
	strcpy(undo->path, path);
	strcpy(undo->text, text ? text : "");
	case_record->undo_count++;
}

int system_set(const char *path, const char *format, ...)
{
	char text[sizeof(case_record->undos->text)];
	va_list args;

	REQUIRE(intrusive);
	if (pmu_file_read(text, sizeof(text), "%s", path))
		return -1;
	system_undo_later(path, text);
	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	return system_write(path, text);
}

long sysctl_get(const char *name)
{
	long value;

	if (!pmu_file_exists(SYSCTLS))
		case_skip("needs CONFIG_SYSCTL, or CONFIG_PROC_SYSCTL in older kernels");
	ASSERT_OK(pmu_file_read_number(&value, SYSCTLS "%s", name));
	return value;
}

int sysctl_set(const char *name, long value)
{
	char path[sizeof(case_record->undos->path)];

	REQUIRE(intrusive);
	sysctl_get(name);
	snprintf(path, sizeof(path), SYSCTLS "%s", name);
	return system_set(path, "%ld", value);
}

bool is_compat_task(void)
{
	struct utsname kernel;

	return sizeof(long) == 4 && !uname(&kernel) && strstr(kernel.machine, "64");
}

bool nmi_watchdog_is_on(void)
{
	long watchdog;

	return !pmu_file_read_number(&watchdog, SYSCTLS "nmi_watchdog") && watchdog;
}

const char *system_restore(void)
{
	while (case_record->undo_count) {
		const struct undo *undo = &case_record->undos[--case_record->undo_count];
		int failed = *undo->text ? system_write(undo->path, undo->text) : rmdir(undo->path);

		/* ENOENT: the case undid it itself, or never made the change. */
		if (failed && errno != ENOENT)
			return undo->path;
	}
	return NULL;
}

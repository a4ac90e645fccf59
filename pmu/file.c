// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pmu/file.h"
#include "pmu/internal.h"

static int read_text(char *text, size_t size, const char *path, bool padded)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC), error;
	size_t length = 0;
	ssize_t got = 0;

	if (fd < 0)
		return -1;
	while (length < size && (got = read(fd, text + length, size - length)) > 0)
		length += got;
	error = got < 0 ? errno : EFBIG;
	close(fd);
	if (got < 0 || length == size)
		return fail_with(error);
	while (padded && length && !text[length - 1])
		length--;
	if (memchr(text, '\0', length))
		return fail_with(EILSEQ);
	if (length && text[length - 1] == '\n')
		length--;
	text[length] = '\0';
	return 0;
}

int pmu_file_read(char *text, size_t size, const char *format, ...)
{
	FORMAT_PATH(path, format);
	return read_text(text, size, path, false);
}

int pmu_file_read_event(char *text, size_t size, const char *format, ...)
{
	FORMAT_PATH(path, format);
	return read_text(text, size, path, true);
}

int pmu_file_read_number(long *number, const char *format, ...)
{
	char text[32], *end;

	FORMAT_PATH(path, format);
	if (read_text(text, sizeof(text), path, false))
		return -1;
	*number = strtol(text, &end, 10);
	return end == text || *end ? fail_with(EINVAL) : 0;
}

int pmu_file_read_field(long *number, const char *field, const char *format, ...)
{
	size_t length = strlen(field);
	bool found = false;
	char line[256];
	FILE *file;

	FORMAT_PATH(path, format);
	file = fopen(path, "re");
	if (!file)
		return -1;
	while (!found && fgets(line, sizeof(line), file))
		found = !strncmp(line, field, length) && line[length] == ':';
	fclose(file);
	if (!found)
		return fail_with(ENODATA);
	*number = strtol(line + length + 1, NULL, 10);
	return 0;
}

bool pmu_file_exists(const char *format, ...)
{
	FORMAT_PATH(path, format);
	return !access(path, F_OK);
}

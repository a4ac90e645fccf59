// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <fnmatch.h>
#include <sys/mman.h>

#include "lib/base/util.h"

int die_status = EXIT_USAGE;

void die(const char *format, ...)
{
	FORMAT_ARGS(message, format);

	for (char *c = message; *c; c++)
		if (iscntrl((unsigned char)*c))
			*c = '?';
	fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
	exit(die_status);
}

void *must(void *allocation)
{
	if (!allocation)
		die("out of memory");
	return allocation;
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	va_end(args);
	return must(text);
}

void *shared_memory(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	return must(memory == MAP_FAILED ? NULL : memory);
}

bool text_matches(const char *text, const char *pattern)
{
	return strstr(text, pattern) || (strpbrk(pattern, "*?[") && !fnmatch(pattern, text, 0));
}

const char *skip_prefix(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncmp(text, prefix, length) ? NULL : text + length;
}

char *strim(char *text)
{
	size_t length = strlen(text);

	while (length && isspace((unsigned char)text[length - 1]))
		text[--length] = '\0';
	while (isspace((unsigned char)*text))
		text++;
	return text;
}

unsigned int seeded_below(unsigned short seed[3], unsigned int limit)
{
	return (nrand48(seed) >> 8) % limit;
}

#define NAME(error) [error] = #error

/* musl has no strerrorname_np(). */
const char *errno_name(int error)
{
	static const char *const names[] = {
		NAME(E2BIG),  NAME(EACCES), NAME(EAGAIN),  NAME(EBADF),	    NAME(EBADMSG),
		NAME(EBUSY),  NAME(ECHILD), NAME(EEXIST),  NAME(EFAULT),    NAME(EINTR),
		NAME(EINVAL), NAME(EMFILE), NAME(ENODATA), NAME(ENODEV),    NAME(ENOENT),
		NAME(ENOMEM), NAME(ENOSPC), NAME(ENOSYS),  NAME(ENOTTY),    NAME(EOPNOTSUPP),
		NAME(EPERM),  NAME(ERANGE), NAME(ESRCH),   NAME(EOVERFLOW), NAME(ENXIO),
	};

	if (error > 0 && error < (int)ARRAY_SIZE(names) && names[error])
		return names[error];
	return strerror(error);
}

static int compare_u64(const void *a, const void *b)
{
	return (*(const u64 *)a > *(const u64 *)b) - (*(const u64 *)a < *(const u64 *)b);
}

u64 median(u64 *values, size_t count)
{
	qsort(values, count, sizeof(*values), compare_u64);
	return values[count / 2];
}

/* SPDX-License-Identifier: GPL-2.0 */
/* Allocation, strings and fatal errors. */
#ifndef LIB_BASE_UTIL_H
#define LIB_BASE_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/param.h>

#include "kselftest.h"

typedef unsigned long long u64;

#define EXIT_USAGE 2

/* musl lacks it. */
#ifndef TEMP_FAILURE_RETRY
#define TEMP_FAILURE_RETRY(call)                            \
	({                                                  \
		long __result;                              \
		do {                                        \
			__result = (call);                  \
		} while (__result == -1 && errno == EINTR); \
		__result;                                   \
	})
#endif

/* EXIT_USAGE, except in a test binary: kselftest reports exit status 2 as XFAIL. */
extern int die_status;
/* Prints one line on standard error and exits with die_status. Not for use inside a case. */
__noreturn __printf(1, 2) void die(const char *format, ...);

/* These die when memory runs out. */
void *must(void *allocation);
__printf(1, 2) char *xasprintf(const char *format, ...);
/* Zeroed memory that is shared across fork(). */
void *shared_memory(size_t size);

/* Appends @item to the heap array @array, of @count elements. */
#define APPEND(array, count, item)                                                  \
	do {                                                                        \
		(array) = must(reallocarray(array, (count) + 1, sizeof(*(array)))); \
		(array)[(count)++] = (item);                                        \
	} while (0)

/* Declares @text, and fills it from the caller's variable arguments. */
#define FORMAT_ARGS(text, format)                    \
	char text[1024];                             \
	va_list args;                                \
	va_start(args, format);                      \
	vsnprintf(text, sizeof(text), format, args); \
	va_end(args)

static inline u64 saturating_sub(u64 a, u64 b)
{
	return a > b ? a - b : 0;
}

static inline u64 abs_diff(u64 a, u64 b)
{
	return MAX(a, b) - MIN(a, b);
}

/* Whether @pattern is a substring of @text, or a glob that covers it. */
bool text_matches(const char *text, const char *pattern);
/* What follows @prefix in @text, or NULL. */
const char *skip_prefix(const char *text, const char *prefix);
/* Strips leading and trailing white space, in place. */
char *strim(char *text);
/* The next number of a seeded sequence, which is the same with every libc. */
unsigned int seeded_below(unsigned short seed[3], unsigned int limit);
/* The name of an errno value, such as "EINVAL". */
const char *errno_name(int error);

/* Sorts @values. */
u64 median(u64 *values, size_t count);

#endif

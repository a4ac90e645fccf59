// SPDX-License-Identifier: GPL-2.0
#include "lib/case/case.h"

struct case_record *case_record;
const char *case_name;
struct case_exit case_exit;
struct failure_log *case_failure_log;

void case_leave(int status)
{
	if (case_exit.pid && case_exit.pid == getpid())
		case_exit.conclude(status);
	_exit(status);
}

static void log_failure(const char *text)
{
	size_t length = strlen(text) + strlen("# \n");
	size_t start = __atomic_fetch_add(&case_failure_log->length, length, __ATOMIC_RELAXED);
	char *line = case_failure_log->text + MIN(start, sizeof(case_failure_log->text));

	if (start + length >= sizeof(case_failure_log->text))
		return;
	/* The next line may be there already, so no NUL may follow this one. */
	snprintf(line, length, "# %s", text);
	line[length - 1] = '\n';
}

void case_fail(const char *format, ...)
{
	FORMAT_ARGS(text, format);

	flockfile(stdout);
	__atomic_fetch_add(&case_record->failures, 1, __ATOMIC_RELAXED);
	printf("# %s\n", text);
	funlockfile(stdout);
	if (case_failure_log)
		log_failure(text);
}

void case_stop(void)
{
	case_record->stopped = true;
	if (case_exit.tid == gettid())
		longjmp(case_exit.jump, 1);
	/* Another thread's failure must not be counted without its line. */
	flockfile(stdout);
	case_leave(0);
}

void case_broken(const char *format, ...)
{
	FORMAT_ARGS(text, format);

	case_fail(BROKEN_PREFIX "%s", text);
	case_stop();
}

void case_skip(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(case_record->skip_reason, sizeof(case_record->skip_reason), format, args);
	va_end(args);
	case_stop();
}

void case_too_noisy(const char *format, ...)
{
	FORMAT_ARGS(text, format);

	if (!case_record->failures) {
		case_record->is_void = VOID_INCONCLUSIVE;
		printf(VOID_PREFIX "%s\n", text);
	}
	case_stop();
}

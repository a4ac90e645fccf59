// SPDX-License-Identifier: GPL-2.0
#include "lib/case/limits.h"
#include "lib/case/overhead.h"
#include "lib/case/trace.h"
#include "lib/check/values.h"
#include "lib/harness/attempt.h"
#include "lib/harness/kernel_log.h"
#include "lib/harness/verdict.h"
#include "lib/require/neighbour.h"
#include "lib/require/features.h"
#include "lib/require/system.h"

void attempt_init(void)
{
	verdict_init();
	values_init();
	trace_init();
}

void attempt_prepare(unsigned int target, bool last_attempt)
{
	if (!case_record)
		case_record = shared_memory(sizeof(*case_record));
	*case_record = (struct case_record) {
		.target = target, .targets = 1, .cpu = -1, .last_attempt = last_attempt
	};
	trace_reset();
}

void attempt_run(const struct test_case *test)
{
	/* A case ends in _exit(), and a guest's runner buffers more than a line. */
	setvbuf(stdout, NULL, _IOLBF, 0);
	values_start();
	trace_start_case();
	overhead_start_case();
	limits_require();
	REQUIRE(perf);
	test->run(test);
	case_leave(0);
}

void attempt_fail(FILE *out, const char *format, ...)
{
	FORMAT_ARGS(text, format);

	case_record->failures++;
	fprintf(out, "# %s\n", text);
}

void attempt_restore_system(FILE *out)
{
	for (const char *path; (path = system_restore());)
		attempt_fail(out, "cannot restore %s: %s", path, strerror(errno));
}

void attempt_check_ending(const struct test_case *test, const char *crash, bool left_processes,
			  FILE *out)
{
	const char *warning = kernel_log_warning(out);

	if (warning)
		attempt_fail(out, "the kernel warned: %s", warning);
	if (crash)
		attempt_fail(out, "%s", crash);
	else if (case_record->stopped)
		return;
	else if (!case_record->finished)
		attempt_fail(out, "the case exited before its end");
	else if (!case_record->checks && !case_record->failures)
		attempt_fail(out, "the case checked nothing");
	else if (left_processes)
		attempt_fail(out, "the case left processes behind");
	if (test->needs_event && !case_record->opens.of_event && !case_record->failures) {
		case_record->stopped = true;
		strcpy(case_record->skip_reason, "the case does not use the event of --event");
	}
}

void attempt_print_target(FILE *out, const char *what, const struct case_record *record)
{
	fprintf(out, "#   %son CPU %d%s%s%s%s%s\n", what, record->cpu, record->pmu ? ", PMU " : "",
		record->pmu ?: "",
		!*what && neighbour_is_due(record->target) ? ", beside a CPU-wide event" : "",
		*record->skip_reason ? ": " : "", record->skip_reason);
}

void attempt_print_context(const struct case_record *record)
{
	const struct event *e = &record->opens.last;

	if (!record->failures)
		return;
	if (record->opens.any && !record->has_reported_attr) {
		printf("#   last call: perf_event_open(attr, pid %d, cpu %d, group_fd %d) = %d\n",
		       e->pid, e->cpu, e->group_fd, e->fd);
		event_report_attr(e);
	}
	if (record->cpu >= 0)
		attempt_print_target(stdout, "", record);
}

// SPDX-License-Identifier: GPL-2.0
#include <signal.h>

#include "lib/case/overhead.h"
#include "lib/harness/summary.h"
#include "lib/case/case.h"
#include "lib/base/clock.h"
#include "lib/case/limits.h"
#include "lib/harness/kernel_log.h"
#include "lib/harness/process.h"
#include "lib/harness/supervisor.h"
#include "lib/check/values.h"
#include "lib/require/features.h"
#include "lib/base/settings.h"
#include "lib/require/neighbour.h"
#include "lib/require/system.h"

/* A case that prints endlessly must not fill the memory. */
#define MAX_LINES 200

/* One attempt of a case, on one target. */
struct run {
	struct case_record record;
	char *output;
};

static u64 announced;

void supervisor_init(void)
{
	verdict_init();
	values_init();
	process_supervise();
	limits_probe();
}

/* Under the runner, waits until the name has reached the log: the kernel may be about to crash. */
static void announce(const struct test_case *test)
{
	const char *fd = setting_get("GO_FD");
	char go;

	printf(RUN_PREFIX "%s\n", test->name);
	if (fd && read(strtol(fd, NULL, 10), &go, 1) != 1)
		die("the runner has exited");
	announced = wall_ns();
}

static __printf(2, 3) void add_failure(FILE *out, const char *format, ...)
{
	va_list args;

	case_record->failures++;
	va_start(args, format);
	fputs("# ", out);
	vfprintf(out, format, args);
	fputs("\n", out);
	va_end(args);
}

static int collect_output(struct process *process, FILE *out)
{
	u64 deadline = wall_ns() + settings.timeout_seconds * SEC;
	struct line line = { 0 };
	unsigned int lines = 0;
	int end;

	while (!(end = process_read_line(process, &line, deadline)))
		if (lines++ < MAX_LINES)
			fprintf(out, "%s%s\n", line.text[0] == '#' ? "" : "#   | ", line.text);
	if (lines > MAX_LINES)
		fprintf(out, "#   (and %u more lines)\n", lines - MAX_LINES);
	return end;
}

static void check_ending(const struct process *process, int end, bool left_processes, FILE *out)
{
	const char *warning = kernel_log_warning(out);

	if (warning)
		add_failure(out, "the kernel warned: %s", warning);
	if (end == PROCESS_TIMEOUT)
		add_failure(out, "timed out after %u s", settings.timeout_seconds);
	else if (process->status)
		add_failure(out, "the case %s", process_describe_end(process));
	else if (case_record->stopped)
		return;
	else if (!case_record->finished)
		add_failure(out, "the case exited before its end");
	else if (!case_record->checks && !case_record->failures)
		add_failure(out, "the case checked nothing");
	else if (left_processes)
		add_failure(out, "the case left processes behind");
}

/* Returns false, with the case skipped, if fork() fails. */
static bool start(struct process *process, const struct test_case *test, unsigned int target,
		  bool last_attempt)
{
	pid_t pid;

	if (!case_record)
		case_record = shared_memory(sizeof(*case_record));
	*case_record = (struct case_record) {
		.target = target, .targets = 1, .cpu = -1, .last_attempt = last_attempt
	};
	pid = process_fork(process);
	if (!pid) {
		/* A case ends in _exit(), and a guest's runner buffers more than a line. */
		setvbuf(stdout, NULL, _IOLBF, 0);
		values_start();
		overhead_start_case();
		limits_require();
		REQUIRE(perf);
		test->run(test);
		_exit(0);
	}
	if (pid < 0) {
		case_record->stopped = true;
		snprintf(case_record->skip_reason, sizeof(case_record->skip_reason), "%s",
			 limits_remedy(errno));
	}
	return pid > 0;
}

char *supervise_probe(const struct test_case *test, unsigned int target)
{
	struct process process;
	char *output;
	size_t size;
	FILE *out = must(open_memstream(&output, &size));

	if (start(&process, test, target, true)) {
		int end = collect_output(&process, out);

		process_stop(&process, SIGKILL);
		process_obey_interrupt();
		if (process.status || end == PROCESS_TIMEOUT)
			fprintf(out, "# the probe %s\n",
				end == PROCESS_TIMEOUT ? "timed out" :
							 process_describe_end(&process));
	}
	fclose(out);
	return output;
}

static void execute(const struct test_case *test, unsigned int target, bool last_attempt,
		    struct run *run)
{
	struct process process;
	bool left_processes;
	char *output;
	size_t size;
	FILE *out;
	int end;

	if (wall_ns() - announced > SEC)
		announce(test);
	if (!start(&process, test, target, last_attempt)) {
		free(run->output);
		*run = (struct run) { *case_record, must(strdup("")) };
		return;
	}

	out = must(open_memstream(&output, &size));
	end = collect_output(&process, out);
	left_processes = process_stop(&process, SIGKILL);
	for (const char *path; (path = system_restore());)
		add_failure(out, "cannot restore %s: %s", path, strerror(errno));
	process_obey_interrupt();
	check_ending(&process, end, left_processes, out);
	fclose(out);
	free(run->output);
	*run = (struct run) { *case_record, output };
}

/* Attempts that last a whole number of ticks would each be interrupted at the same point. */
static void shift_phase(u64 first_start, int attempt)
{
	u64 tick = tick_ns(), now = wall_ns(), due = first_start + attempt * tick / MAX_ATTEMPTS;

	if (!attempt || !tick)
		return;
	if (due < now)
		due += roundup(now - due, tick);
	/* A sleep may end only at a tick. */
	while (wall_ns() < due)
		;
}

/* Prints and counts the void attempts in @run's output, and removes them from it. */
static void report_void_attempts(struct run *run)
{
	for (char *line; (line = strstr(run->output, VOID_PREFIX));) {
		size_t length = strcspn(line, "\n") + 1;

		fwrite(line, 1, length, stdout);
		memmove(line, line + length, strlen(line + length) + 1);
		summary_add(SUMMARY_VOID, case_name);
	}
}

static void execute_until_valid(const struct test_case *test, unsigned int target, struct run *run)
{
	u64 first_start = wall_ns();
	int out_of_bounds = 0;

	for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
		shift_phase(first_start, attempt);
		execute(test, target, out_of_bounds == MAX_ATTEMPTS - 1, run);
		report_void_attempts(run);
		if (run->record.failures || !run->record.is_void)
			return;
		out_of_bounds += run->record.is_void == VOID_OUT_OF_BOUNDS;
	}
	strcpy(run->record.skip_reason, "the target is too noisy to judge: stop other work on it");
}

/* A case gets the worst verdict of its runs: a pass on one PMU hides no skip on another. */
static int severity(int code)
{
	static const int severities[] = {
		[KSFT_PASS] = 0,  [KSFT_XPASS] = 1, [KSFT_SKIP] = 2,
		[KSFT_XFAIL] = 3, [KSFT_FAIL] = 4,
	};

	return severities[code];
}

static void print_target(FILE *out, const char *what, const struct case_record *record)
{
	fprintf(out, "#   %son CPU %d%s%s%s%s%s\n", what, record->cpu, record->pmu ? ", PMU " : "",
		record->pmu ?: "",
		!*what && neighbour_is_due(record->target) ? ", beside a CPU-wide event" : "",
		*record->skip_reason ? ": " : "", record->skip_reason);
}

struct verdict supervise(const struct test_case *test)
{
	struct verdict result = { .code = KSFT_PASS };
	unsigned int target = 0, repeats = 0, runs = 0, skips = 0;
	char *targets;
	size_t size;
	struct run run = { 0 };
	FILE *targets_out;

	case_name = test->name;
	announce(test);
	if (verdict_without_running(&result))
		return result;
	targets_out = must(open_memstream(&targets, &size));
	while (repeats < settings.repeat && result.code != KSFT_FAIL) {
		struct verdict verdict;

		execute_until_valid(test, target, &run);
		verdict = verdict_of_run(&run.record, run.output);
		/* A known failure is shown once, not for each CPU and repeat. */
		if (result.code != KSFT_XFAIL || verdict.code != KSFT_XFAIL) {
			fputs(run.output, stdout);
			if (run.record.failures && run.record.cpu >= 0)
				print_target(stdout, "", &run.record);
			if (verdict.code == KSFT_FAIL && skip_prefix(verdict.reason, DEFECT_PREFIX))
				printf("#   %s\n", verdict.reason);
		}
		if (!repeats || verdict.code == KSFT_FAIL)
			values_print();
		if (!repeats && !run.record.failures)
			print_target(targets_out, run.record.stopped ? "skipped " : "passed ",
				     &run.record);
		runs++;
		skips += verdict.code == KSFT_SKIP;
		if (severity(verdict.code) > severity(result.code))
			result = verdict;
		if (++target >= run.record.targets) {
			target = 0;
			repeats++;
		}
	}
	fclose(targets_out);
	if (skips && skips < runs)
		fputs(targets, stdout);
	free(targets);
	free(run.output);
	return result;
}

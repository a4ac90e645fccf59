// SPDX-License-Identifier: GPL-2.0
#include <signal.h>

#include "lib/base/clock.h"
#include "lib/base/settings.h"
#include "lib/case/limits.h"
#include "lib/case/trace.h"
#include "lib/check/values.h"
#include "lib/harness/process.h"
#include "lib/harness/summary.h"
#include "lib/harness/supervisor.h"
#include "lib/require/require.h"

/* A case that prints endlessly must not fill the memory. */
#define MAX_LINES 200
#define MAX_SURVEY_ROWS 20000
#define TOO_NOISY "the target is too noisy to judge: stop other work on it"

/* One attempt of a case, on one target. */
struct run {
	struct case_record record;
	char *output;
};

static u64 announced;

/* The last case, if its fixture's set-up skipped it in a way that holds for the variant's others. */
static struct {
	const struct test_case *test;
	struct verdict verdict;
} variant_skip;

void supervisor_init(void)
{
	attempt_init();
	process_supervise();
	limits_probe();
}

/* Under the runner, waits until the name has reached the log: the kernel may be about to crash. */
static void announce(void)
{
	const char *fd = setting_get("GO_FD");
	char go;

	printf(RUN_PREFIX "%s\n", case_name);
	if (fd && read(strtol(fd, NULL, 10), &go, 1) != 1)
		die("the runner has exited");
	announced = wall_ns();
}

static void keep_alive(void)
{
	if (wall_ns() - announced > SEC)
		announce();
}

static int collect_output(struct process *process, FILE *out)
{
	u64 timeout = settings.timeout_seconds * SEC, deadline = wall_ns() + timeout;
	unsigned int lines = 0, rows = 0;
	struct line line = { 0 };
	int end;

	while (!(end = process_read_line(process, &line, deadline))) {
		/* A PMU may have thousands of events, so each has the whole timeout. */
		if (skip_prefix(line.text, SURVEY_PREFIX) && rows++ < MAX_SURVEY_ROWS) {
			deadline = wall_ns() + timeout;
			keep_alive();
		} else if (lines++ >= MAX_LINES) {
			continue;
		}
		fprintf(out, "%s%s\n", line.text[0] == '#' ? "" : "#   | ", line.text);
	}
	if (lines > MAX_LINES)
		fprintf(out, "#   (and %u more lines)\n", lines - MAX_LINES);
	return end;
}

/* Returns false, with the case skipped, if fork() fails. */
static bool start(struct process *process, const struct test_case *test, unsigned int target,
		  bool last_attempt)
{
	pid_t pid;

	attempt_prepare(target, last_attempt);
	pid = process_fork(process);
	if (!pid)
		attempt_run(test);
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
	char *output, *crash = NULL;
	bool left_processes;
	size_t size;
	FILE *out;
	int end;

	keep_alive();
	if (!start(&process, test, target, last_attempt)) {
		free(run->output);
		*run = (struct run) { *case_record, must(strdup("")) };
		return;
	}

	out = must(open_memstream(&output, &size));
	end = collect_output(&process, out);
	left_processes = process_stop(&process, SIGKILL);
	attempt_restore_system(out);
	process_obey_interrupt();
	if (end == PROCESS_TIMEOUT)
		crash = xasprintf("timed out after %u s", settings.timeout_seconds);
	else if (process.status)
		crash = xasprintf("the case %s", process_describe_end(&process));
	attempt_check_ending(test, crash, left_processes, out);
	free(crash);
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
	strcpy(run->record.skip_reason, TOO_NOISY);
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

static void take_worse(struct verdict *worst, const struct verdict *verdict)
{
	if (severity(verdict->code) > severity(worst->code))
		*worst = *verdict;
}

static bool is_failure(int code)
{
	return code == KSFT_FAIL || code == KSFT_XFAIL;
}

/* A set-up that has opened nothing, on no CPU that the case's name picked, would end so again. */
static bool skips_the_variant(const struct run *run, const struct verdict *verdict)
{
	const struct case_record *record = &run->record;

	return verdict->code == KSFT_SKIP && record->in_setup && !record->is_void &&
	       !record->opens.any && (record->cpu < 0 || record->pmu) && !*run->output;
}

static bool is_in_skipped_variant(const struct test_case *test)
{
	return variant_skip.test && !strcmp(test->fixture, variant_skip.test->fixture) &&
	       test->harness_variant == variant_skip.test->harness_variant;
}

/* Runs the case on each of its targets. @so_far is the worst code of the earlier iterations. */
static struct verdict run_iteration(const struct test_case *test, bool is_first, int so_far)
{
	struct verdict worst = { .code = KSFT_PASS };
	unsigned int target = 0, skips = 0;
	bool holds_for_variant = true;
	struct run run = { 0 };
	char *targets;
	size_t size;
	FILE *targets_out = must(open_memstream(&targets, &size));

	do {
		struct verdict verdict;
		bool is_news;

		execute_until_valid(test, target, &run);
		verdict = verdict_of_run(&run.record, run.output);
		/* A failure is shown once, not for each CPU and iteration. */
		is_news = is_failure(verdict.code) ?
				  severity(verdict.code) >
					  MAX(severity(so_far), severity(worst.code)) :
				  is_first;
		if (is_news) {
			trace_print();
			fputs(run.output, stdout);
			attempt_print_context(&run.record);
			verdict_print_defect(&verdict);
		}
		if (is_first || is_news)
			values_print();
		if (!run.record.failures)
			attempt_print_target(targets_out,
					     run.record.stopped ? "skipped " : "passed ",
					     &run.record);
		holds_for_variant &= skips_the_variant(&run, &verdict);
		skips += (verdict.code == KSFT_SKIP) + run.record.skipped_targets;
		target += run.record.skipped_targets;
		take_worse(&worst, &verdict);
	} while (++target < run.record.targets && worst.code != KSFT_FAIL);
	fclose(targets_out);
	if (is_first && skips && skips < target)
		fputs(targets, stdout);
	free(targets);
	free(run.output);
	variant_skip.test = holds_for_variant ? test : NULL;
	variant_skip.verdict = worst;
	return worst;
}

struct tally {
	unsigned int judged, failed, first_failed, noisy;
};

static void print_tally(const struct tally *tally)
{
	printf("#   failed in %u of %u iterations", tally->failed, tally->judged);
	if (tally->failed)
		printf(" (%.3g%%), first in iteration %u", 100.0 * tally->failed / tally->judged,
		       tally->first_failed);
	if (tally->noisy)
		printf("; %u more were too noisy to judge", tally->noisy);
	putchar('\n');
}

struct verdict supervise(const struct test_case *test)
{
	struct verdict result = { .code = KSFT_PASS }, verdict;
	bool is_fatal = verdict_begin_case(test->name, test->alias, &result);
	struct tally tally = { 0 };

	announce();
	if (is_fatal)
		return result;
	if (is_in_skipped_variant(test))
		return variant_skip.verdict;
	for (unsigned int iteration = 1; iteration <= settings.repeat; iteration++) {
		if (tally.failed)
			probe_forget_broken();
		verdict = run_iteration(test, iteration == 1, result.code);
		/* Of many iterations one is bound to be, and that says nothing against the others. */
		if (verdict.code == KSFT_SKIP && !strcmp(verdict.reason, TOO_NOISY)) {
			tally.noisy++;
			continue;
		}
		tally.judged++;
		if (is_failure(verdict.code) && !tally.failed++)
			tally.first_failed = iteration;
		take_worse(&result, &verdict);
		if (result.code == KSFT_FAIL && settings.fail_fast)
			break;
	}
	if (!tally.judged)
		return (struct verdict) { KSFT_SKIP, TOO_NOISY };
	if (settings.repeat > 1 && result.code != KSFT_SKIP)
		print_tally(&tally);
	return result;
}

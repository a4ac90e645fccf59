// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>

#include "lib/base/clock.h"
#include "lib/case/limits.h"
#include "lib/fixture/sample_rate.h"
#include "lib/harness/kernel_log.h"
#include "lib/harness/supervisor.h"
#include "lib/harness/header.h"
#include "lib/require/target.h"
#include "lib/base/settings.h"
#include "utils/common/spawn.h"
#include "utils/common/tap.h"
#include "utils/runner/execute.h"
#include "utils/runner/report.h"

/* A binary times its own cases out, and needs a while to clean up. This is for one that does not. */
#define EXTRA_SECONDS 4

struct binary_run {
	struct plan *plan;
	struct process process;
	/* A byte here lets the binary start the case that it has announced. */
	int go[2];
	u64 deadline;
	size_t results_left;
	bool saw_failure;
	/* Held back until the exit status confirms it. */
	struct verdict last;
	char protocol_error[512];
};

static void start_binary(struct binary_run *run, const char *dir)
{
	struct plan *plan = run->plan;
	const char *first = plan_current(plan), **argv = NULL;
	char *path = xasprintf("%s/%.*s", dir, binary_length(first), first), fd[16];
	size_t argc = 0;

	APPEND(argv, argc, path);
	for (size_t i = plan->next; i < plan->count && in_same_binary(first, plan->cases[i].name);
	     i++) {
		if (plan->cases[i].excluded)
			continue;
		APPEND(argv, argc, "-r");
		APPEND(argv, argc, plan->cases[i].name);
		run->results_left++;
	}
	APPEND(argv, argc, NULL);

	if (pipe(run->go) || fcntl(run->go[1], F_SETFD, FD_CLOEXEC) ||
	    fcntl(run->go[1], F_SETFL, O_NONBLOCK))
		die("cannot make a pipe: %s", strerror(errno));
	snprintf(fd, sizeof(fd), "%d", run->go[0]);
	setting_set("GO_FD", fd);
	plan_announce(plan);
	process_spawn(&run->process, argv);
	free(argv);
	free(path);
}

static void extend_deadline(struct binary_run *run)
{
	run->deadline = wall_ns() + (settings.timeout_seconds + EXTRA_SECONDS) * SEC;
}

static bool is_expected(struct binary_run *run, const char *name)
{
	if (run->results_left && !strcmp(name, plan_current(run->plan)))
		return true;
	snprintf(run->protocol_error, sizeof(run->protocol_error), "reported '%.300s' out of order",
		 name);
	return false;
}

static void take_line(struct binary_run *run, char *line)
{
	const char *name = skip_prefix(line, RUN_PREFIX);
	struct tap_result result;

	if (name) {
		if (!is_expected(run, name))
			return;
		plan_announce(run->plan);
		extend_deadline(run);
		if (write(run->go[1], "", 1) != 1)
			strcpy(run->protocol_error, "announced a case endlessly");
	} else if (tap_parse_result(line, &result)) {
		if (!is_expected(run, result.name))
			return;
		run->saw_failure |= result.code == KSFT_FAIL;
		run->last.code = result.code;
		snprintf(run->last.reason, sizeof(run->last.reason), "%s", result.reason);
		if (--run->results_left)
			plan_report_result(run->plan, result.code, result.reason);
		extend_deadline(run);
	} else if (!skip_prefix(line, "TAP version ") && !skip_prefix(line, "1..") &&
		   !skip_prefix(line, TAP_TOTALS) &&
		   !skip_prefix(line, TAP_BAIL_OUT " a case failed")) {
		report_diagnostic(line);
	}
}

static bool status_matches_results(const struct binary_run *run)
{
	int status = run->process.status;

	return WIFEXITED(status) &&
	       (!WEXITSTATUS(status) || (WEXITSTATUS(status) == KSFT_FAIL && run->saw_failure) ||
		(WEXITSTATUS(status) == KSFT_SKIP && run->last.code == KSFT_SKIP));
}

/* Deferred kernel work can warn after a binary's last read of the kernel log. */
static const char *late_warning(void)
{
	char *text = NULL, *rest, *line;
	size_t size;
	FILE *lines = must(open_memstream(&text, &size));
	const char *warning = kernel_log_warning(lines);

	fclose(lines);
	for (rest = text; (line = strsep(&rest, "\n")) && *line;)
		report_diagnostic(line);
	free(text);
	return warning;
}

static void finish_binary(struct binary_run *run, int end, bool left_processes)
{
	const char *warning = late_warning();
	struct plan *plan = run->plan;

	if (*run->protocol_error)
		plan_fail(plan, "the binary %s", run->protocol_error);
	else if (end == PROCESS_TIMEOUT)
		plan_fail(plan, "the binary timed out after %u s", settings.timeout_seconds);
	else if (run->results_left)
		plan_fail(plan, "the binary %s without a result",
			  process_describe_end(&run->process));
	else if (!status_matches_results(run))
		plan_fail(plan, "the binary %s after its last result",
			  process_describe_end(&run->process));
	else if (left_processes)
		plan_fail(plan, "the binary left processes behind");
	else if (warning)
		plan_fail(plan, "the kernel warned: %s", warning);
	else
		plan_report_result(plan, run->last.code, run->last.reason);
}

/* Gives at least one case its result. If the binary dies early, the next call restarts it. */
static void run_binary(struct plan *plan, const char *dir)
{
	struct binary_run run = { .plan = plan };
	struct line line = { 0 };
	bool left_processes;
	int end = 0;

	start_binary(&run, dir);
	extend_deadline(&run);
	while (!*run.protocol_error && !plan->bail_out &&
	       !(end = process_read_line(&run.process, &line, run.deadline)))
		take_line(&run, line.text);
	close(run.go[0]);
	close(run.go[1]);
	/* SIGTERM first, so that it can restore what its case has changed. */
	left_processes = process_stop(&run.process, SIGTERM);
	process_obey_interrupt();
	if (plan_current(plan))
		finish_binary(&run, end, left_processes);
}

void execute_plan(struct plan *plan, const char *tests_dir)
{
	char *target;

	limits_probe();
	target_init();
	report_begin(plan->count);
	/* First, as counting the counters may be what makes the kernel warn. */
	if (kernel_log_open())
		kernel_log_share();
	sample_rate_watch();
	target = header_format();
	report_target(target);
	free(target);
	while (plan_current(plan))
		run_binary(plan, tests_dir);
	sample_rate_restore();
}

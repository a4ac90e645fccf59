// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <libgen.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "lib/base/settings.h"
#include "lib/case/limits.h"
#include "lib/harness/no_fork.h"
#include "lib/harness/process.h"
#include "lib/harness/tap.h"
#include "lib/require/system.h"
#include "pmu/event/tracer.h"

static const struct test_case *running;
static int (*report_verdict)(struct verdict verdict);
/* The process that restores the machine's state, once this pipe is closed. */
static pid_t restorer;
static int restorer_pipe[2];

void no_fork_init(void)
{
	attempt_init();
	limits_reset();
	process_reset_signals();
	prctl(PR_SET_CHILD_SUBREAPER, 1);
}

/* The case may drop its privilege, or be killed from the debugger. */
static void fork_restorer(void)
{
	char byte;

	fflush(stdout);
	restorer = pipe2(restorer_pipe, O_CLOEXEC) ? -1 : fork();
	if (restorer < 0)
		die("cannot start the process that restores the machine: %s", strerror(errno));
	close(restorer_pipe[!restorer]);
	if (restorer)
		return;
	setsid();
	signal(SIGPIPE, SIG_IGN);
	TEMP_FAILURE_RETRY(read(restorer_pipe[0], &byte, 1));
	attempt_restore_system(stdout);
	fflush(stdout);
	_exit(0);
}

/* No supervisor is there to kill the children of a case that has died. */
static void tie_child(void)
{
	if (getppid() == case_exit.pid)
		prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* A cgroup cannot be removed while we are in it. The case's first has a parent that stays. */
static void leave_cgroups(void)
{
	for (unsigned int i = 0; i < case_record->undo_count; i++) {
		struct undo undo = case_record->undos[i];
		char procs[sizeof(undo.path) + sizeof("/cgroup.procs")];

		if (*undo.text)
			continue;
		snprintf(procs, sizeof(procs), "%s/cgroup.procs", dirname(undo.path));
		system_write(procs, "0");
		return;
	}
}

static __noreturn void conclude(int status)
{
	struct verdict verdict;
	bool left_processes;
	char crash[64];
	sigset_t all;

	/* Any other thread that ends the case waits here. */
	flockfile(stdout);
	case_exit.pid = 0;
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	prctl(PR_TASK_PERF_EVENTS_DISABLE, 0, 0, 0, 0);
	event_tracer = NULL;
	left_processes = process_stop_children(restorer);
	if (restorer) {
		leave_cgroups();
		close(restorer_pipe[1]);
		waitpid(restorer, NULL, 0);
	}
	snprintf(crash, sizeof(crash), "the case exited with status %d", status);
	attempt_check_ending(running, status ? crash : NULL, left_processes, stdout);
	if (case_record->is_void)
		strcpy(case_record->skip_reason, "noise voided the one attempt of --no-fork");
	verdict = verdict_of_run(case_record, case_failure_log->text);
	attempt_print_context(case_record);
	verdict_print_defect(&verdict);
	if (case_record->targets > 1)
		printf("#   --no-fork ran it on CPU %d alone; taskset chooses another\n",
		       case_record->cpu);
	_exit(report_verdict(verdict));
}

static void conclude_early(void)
{
	if (getpid() == case_exit.pid)
		conclude(0);
}

void no_fork_run(const struct test_case *test, int (*report)(struct verdict verdict))
{
	struct verdict verdict;

	printf(RUN_PREFIX "%s\n", test->name);
	if (verdict_begin_case(test->name, test->alias, &verdict))
		exit(report(verdict));
	running = test;
	report_verdict = report;
	attempt_prepare(0, false);
	case_failure_log = shared_memory(sizeof(*case_failure_log));
	if (settings.intrusive)
		fork_restorer();
	case_exit.pid = getpid();
	case_exit.conclude = conclude;
	atexit(conclude_early);
	pthread_atfork(NULL, NULL, tie_child);
	attempt_run(test);
}

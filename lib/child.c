// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "lib/case.h"
#include "lib/child.h"
#include "lib/clock.h"
#include "lib/expect.h"
#include "lib/noise.h"
#include "lib/settings.h"
#include "pmu/file.h"

#define MOST_CHILDREN 16
#define RESUME_OPTION "--child"
/* libc takes and releases its locks around a fork. */
#define FORK_STEPS 10
/* Work that is quickly done would run up a huge count while the parent waits for its turn. */
#define PAUSE_TURNS 2000

struct child_progress {
	atomic_ulong units, awaited;
	atomic_bool stop;
};

/* Addresses travel as offsets, which stay valid after exec. */
struct order {
	enum {
		WORK,
		KEEP_WORKING,
		CALL,
		EXEC,
		EXIT
	} kind;
	intptr_t target;
	uintptr_t argument;
};

struct reply {
	struct noise noise;
	long sleeps;
	pid_t tid;
};

static struct child children[MOST_CHILDREN];
static size_t child_count;

#define TO_OFFSET(address) ((intptr_t)(address) - (intptr_t)children)
#define FROM_OFFSET(offset) ((offset) + (intptr_t)children)

static void send_reply(const struct child *self)
{
	struct reply reply = { .noise = noise_take(), .tid = gettid() };
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	reply.sleeps = usage.ru_nvcsw;
	ASSERT_OK(write(self->replies, &reply, sizeof(reply)));
}

static void keep_working(const struct child *self, const struct source *source)
{
	struct child_progress *progress = self->progress;

	while (!progress->stop) {
		unsigned long awaited;

		source_work(source, 1);
		if (source->work == work_touch_pages || source->work == work_store)
			work_loop(PAUSE_TURNS);
		progress->units++;
		awaited = progress->awaited;
		if (awaited && progress->units >= awaited) {
			progress->awaited = 0;
			send_reply(self);
		}
	}
}

static __noreturn void execute_anew(const struct child *self)
{
	char fds[32];

	snprintf(fds, sizeof(fds), "%d,%d", self->orders, self->replies);
	ASSERT_OK(fcntl(self->orders, F_SETFD, 0));
	ASSERT_OK(fcntl(self->replies, F_SETFD, 0));
	ASSERT_OK(execl("/proc/self/exe", program_invocation_name, RESUME_OPTION, fds, NULL));
	case_stop();
}

static void serve(const struct child *self)
{
	struct order order = { .kind = WORK };

	for (;;) {
		send_reply(self);
		if (order.kind == EXIT ||
		    read(self->orders, &order, sizeof(order)) != sizeof(order))
			return;
		if (order.kind == WORK)
			source_work((void *)FROM_OFFSET(order.target), order.argument);
		else if (order.kind == KEEP_WORKING)
			keep_working(self, (void *)FROM_OFFSET(order.target));
		else if (order.kind == CALL)
			((void (*)(void *))FROM_OFFSET(order.target))((void *)order.argument);
		else if (order.kind == EXEC)
			execute_anew(self);
	}
}

void child_resume_after_exec(int argc, char **argv)
{
	static struct case_record own_record;
	struct child self = { 0 };
	char *rest;

	if (argc != 3 || strcmp(argv[1], RESUME_OPTION) != 0)
		return;
	self.orders = strtol(argv[2], &rest, 10);
	self.replies = strtol(rest + 1, NULL, 10);
	case_record = &own_record;
	settings_load();
	setvbuf(stdout, NULL, _IOLBF, 0);
	watched_word();
	prefault_program();
	/* What a program does to start cannot be bounded. Tests take differences. */
	noise_take();
	serve(&self);
	_exit(0);
}

static void send_order(struct child *child, struct order order)
{
	ASSERT_OK(write(child->orders, &order, sizeof(order)));
}

static void await_reply(struct child *child)
{
	struct reply reply;
	ssize_t got;

	do
		got = read(child->replies, &reply, sizeof(reply));
	while (got < 0 && errno == EINTR);
	if (got != sizeof(reply)) {
		if (!case_record->stopped)
			case_fail("a child of the case died");
		case_stop();
	}
	noise_add(&reply.noise);
	noise_add_steps(2);
	child->sleeps = reply.sleeps;
	child->pid = child->is_thread ? reply.tid : child->pid;
}

/* Returns the parent's view of a new child, and gives the child's own in @self. */
static struct child *connect_child(struct child *self, bool is_thread)
{
	struct child *child = children;
	int orders[2], replies[2];

	while (child < children + child_count && child->pid)
		child++;
	if (child == children + MOST_CHILDREN)
		case_broken("a case may have %d children at once", MOST_CHILDREN);
	if (child == children + child_count)
		children[child_count++].progress = shared_memory(sizeof(*child->progress));

	ASSERT_OK(pipe2(orders, O_CLOEXEC));
	ASSERT_OK(pipe2(replies, O_CLOEXEC));
	child->is_thread = is_thread;
	*self = *child;
	self->orders = orders[0];
	self->replies = replies[1];
	child->orders = orders[1];
	child->replies = replies[0];
	return child;
}

static void close_pipes(const struct child *child)
{
	close(child->orders);
	close(child->replies);
}

struct child *child_start(void)
{
	struct child self, *child = connect_child(&self, false);

	child->pid = ASSERT_OK(fork());
	if (!child->pid) {
		child_count = 0;
		noise_start_task();
		close_pipes(child);
		memset(children, 0, sizeof(children));
		noise_add_steps(FORK_STEPS);
		source_settle_task();
		serve(&self);
		_exit(0);
	}
	close_pipes(&self);
	await_reply(child);
	noise_add_steps(FORK_STEPS);
	source_settle_task();
	return child;
}

static void *serve_as_thread(void *ends)
{
	const struct child self = *(struct child *)ends;

	noise_add_steps(FORK_STEPS);
	serve(&self);
	close_pipes(&self);
	/* libc's way out would make page faults after the ledger has been handed over. */
	syscall(SYS_exit, 0);
	return NULL;
}

/* It is never joined: that takes a futex, which a minimal kernel lacks. */
struct child *child_start_thread(void)
{
	struct child self, *child = connect_child(&self, true);
	pthread_t thread;

	errno = pthread_create(&thread, NULL, serve_as_thread, &self);
	expect_success(SITE("pthread_create"), errno ? -1 : 0);
	await_reply(child);
	noise_add_steps(FORK_STEPS);
	return child;
}

void child_work(struct child *child, const struct source *source, unsigned int units)
{
	send_order(child, (struct order) { WORK, TO_OFFSET(source), units });
	await_reply(child);
}

void child_begin_call(struct child *child, void (*function)(void *), void *argument)
{
	send_order(child, (struct order) { CALL, TO_OFFSET(function), (uintptr_t)argument });
}

void child_end_call(struct child *child)
{
	await_reply(child);
}

void child_call(struct child *child, void (*function)(void *), void *argument)
{
	child_begin_call(child, function, argument);
	child_end_call(child);
}

static void work_in_a_child(void *source)
{
	struct child *child = child_start();

	child_work(child, source, 1);
	child_finish(child);
}

void grandchild_work(struct child *child, const struct source *source)
{
	child_call(child, work_in_a_child, (void *)source);
}

static void spin(void *ns)
{
	work_spin((uintptr_t)ns);
}

void child_spin(struct child *child, unsigned long ns)
{
	child_call(child, spin, (void *)ns);
}

void child_exec(struct child *child)
{
	send_order(child, (struct order) { .kind = EXEC });
	await_reply(child);
}

static void pause_briefly(void)
{
	const struct timespec pause = timespec_from_ns(20 * USEC);

	noise_add_steps(1);
	nanosleep(&pause, NULL);
}

void child_finish(struct child *child)
{
	int status = 0;

	send_order(child, (struct order) { .kind = EXIT });
	await_reply(child);
	if (child->is_thread)
		while (!syscall(SYS_tgkill, getpid(), child->pid, 0))
			pause_briefly();
	else
		ASSERT_OK(TEMP_FAILURE_RETRY(waitpid(child->pid, &status, 0)));
	if (status)
		case_fail("a child of the case ended with wait status %#x", status);
	close_pipes(child);
	child->pid = 0;
}

void child_kill(struct child *child)
{
	ASSERT_OK(kill(child->pid, SIGKILL));
	ASSERT_OK(TEMP_FAILURE_RETRY(waitpid(child->pid, NULL, 0)));
	close_pipes(child);
	child->pid = 0;
}

static int work_and_exit(void *source)
{
	source_work(source, 1);
	return 0;
}

/* libc's fork would take locks, which need a futex when threads contend for them. */
void work_in_a_clone(const struct source *source, int flags)
{
	char stack[32 * 1024] __attribute__((aligned(16)));
	pid_t pid = clone(work_and_exit, stack + sizeof(stack), flags | SIGCHLD, (void *)source);

	ASSERT_OK(TEMP_FAILURE_RETRY(waitpid(ASSERT_OK(pid), NULL, 0)));
}

void child_finish_all(void)
{
	for (size_t i = 0; i < child_count; i++)
		if (children[i].pid)
			child_finish(&children[i]);
}

/* The state changes before the task has left the CPU; the count of its sleeps, as it leaves. */
static bool is_asleep(const struct child *child)
{
	char stat[1024];
	long sleeps;

	noise_add_steps(100);
	ASSERT_OK(pmu_file_read(stat, sizeof(stat), "/proc/%d/stat", child->pid));
	if (!text_after(strrchr(stat, ')'), ") S"))
		return false;
	ASSERT_OK(pmu_file_read_field(&sleeps, "voluntary_ctxt_switches", "/proc/%d/status",
				      child->pid));
	return sleeps > child->sleeps;
}

void child_await_sleep(struct child *child)
{
	while (!is_asleep(child))
		pause_briefly();
}

void child_keep_working(struct child *child, const struct source *source)
{
	child->progress->stop = false;
	send_order(child, (struct order) { .kind = KEEP_WORKING, .target = TO_OFFSET(source) });
	child_await_units(child, 1);
}

u64 child_units(const struct child *child)
{
	return child->progress->units;
}

void child_await_units(struct child *child, unsigned int units)
{
	child->progress->awaited = child->progress->units + units;
	await_reply(child);
}

void child_stop_working(struct child *child)
{
	child->progress->stop = true;
	await_reply(child);
}

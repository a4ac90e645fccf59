// SPDX-License-Identifier: GPL-2.0
/* Initialising, opening and controlling an event. */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "pmu/event/tracer.h"
#include "pmu/internal.h"

_Static_assert(offsetof(struct event, name) == sizeof(((struct event *)0)->attr_padding),
	       "perf_event_attr has outgrown its padding");

static _Thread_local struct event *failed_event;

void (*event_observer)(const struct event *e, enum event_action action);
event_tracer_fn *event_open_tracer, *event_tracer;

static void notify(const struct event *e, enum event_action action)
{
	if (event_observer)
		event_observer(e, action);
}

int event_note_failure(struct event *e)
{
	failed_event = e;
	return -1;
}

struct event *event_take_failed(void)
{
	struct event *e = failed_event;

	failed_event = NULL;
	return e;
}

void event_init_opts(struct event *e, unsigned long long config, int type, const char *name)
{
	memset(e, 0, sizeof(*e));
	e->attr.size = sizeof(e->attr);
	e->attr.type = type;
	e->attr.config = config;
	e->attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	e->name = name;
	e->fd = -1;
	e->cpu = -1;
	e->group_fd = -1;
}

void event_init_named(struct event *e, unsigned long long config, const char *name)
{
	event_init_opts(e, config, PERF_TYPE_RAW, name);
}

void event_init(struct event *e, unsigned long long config)
{
	event_init_named(e, config, "event");
}

void event_init_sampling(struct event *e, unsigned long long config)
{
	event_init(e, config);
	e->attr.disabled = 1;
	e->attr.sample_period = 1000;
	e->attr.sample_type = PERF_SAMPLE_REGS_INTR;
}

static bool counts_only_caller(const struct event *e, pid_t pid, unsigned long flags)
{
	if (e->attr.inherit || flags & PERF_FLAG_PID_CGROUP)
		return false;
	return !pid || (pid > 0 && pid == syscall(SYS_gettid));
}

int event_open_with_flags(struct event *e, pid_t pid, int cpu, int group_fd, unsigned long flags)
{
	e->counted_thread = counts_only_caller(e, pid, flags) ? pmu_number_this_thread() : 0;
	e->pid = pid;
	e->cpu = cpu;
	e->group_fd = group_fd;
	if (group_fd < 0 && (!e->attr.disabled || e->attr.enable_on_exec))
		notify(e, EVENT_STARTING);
	e->fd = syscall(SYS_perf_event_open, &e->attr, pid, cpu, group_fd, flags);
	if (event_open_tracer)
		event_open_tracer(e, &(struct event_call) { CALL_OPEN, e->fd, flags });
	if (e->fd < 0)
		return event_note_failure(e);
	notify(e, EVENT_OPENED);
	return 0;
}

int event_open_with_options(struct event *e, pid_t pid, int cpu, int group_fd)
{
	return event_open_with_flags(e, pid, cpu, group_fd, PERF_FLAG_FD_CLOEXEC);
}

int event_open_with_group(struct event *e, int group_fd)
{
	return event_open_with_options(e, 0, -1, group_fd);
}

int event_open_with_pid(struct event *e, pid_t pid)
{
	return event_open_with_options(e, pid, -1, -1);
}

int event_open_with_cpu(struct event *e, int cpu)
{
	return event_open_with_options(e, -1, cpu, -1);
}

int event_open(struct event *e)
{
	return event_open_with_options(e, 0, -1, -1);
}

void event_close(struct event *e)
{
	if (e->mapped_by) {
		/* A child does not inherit the mapping, and may have put something else there. */
		if (e->mapped_by == getpid())
			munmap(e->mmap_buffer, getpagesize());
		e->mmap_buffer = NULL;
		e->mapped_by = 0;
	}
	if (e->fd >= 0) {
		int result = close(e->fd);

		EVENT_TRACE(e, CALL_CLOSE, result);
		if (!result)
			notify(e, EVENT_CLOSED);
	}
	e->fd = -1;
}

int event_ioctl(struct event *e, unsigned long request, unsigned long arg)
{
	int result;

	if (request == PERF_EVENT_IOC_ENABLE || request == PERF_EVENT_IOC_REFRESH)
		notify(e, EVENT_STARTING);
	result = ioctl(e->fd, request, arg);
	EVENT_TRACE(e, CALL_IOCTL, result, arg, request);
	return result ? event_note_failure(e) : 0;
}

int event_enable(struct event *e)
{
	return event_ioctl(e, PERF_EVENT_IOC_ENABLE, 0);
}

int event_disable(struct event *e)
{
	return event_ioctl(e, PERF_EVENT_IOC_DISABLE, 0);
}

int event_reset(struct event *e)
{
	return event_ioctl(e, PERF_EVENT_IOC_RESET, 0);
}

int event_enable_group(struct event *e)
{
	return event_ioctl(e, PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP);
}

int event_disable_group(struct event *e)
{
	return event_ioctl(e, PERF_EVENT_IOC_DISABLE, PERF_IOC_FLAG_GROUP);
}

int event_reset_group(struct event *e)
{
	return event_ioctl(e, PERF_EVENT_IOC_RESET, PERF_IOC_FLAG_GROUP);
}

int event_id(struct event *e, unsigned long long *id)
{
	return event_ioctl(e, PERF_EVENT_IOC_ID, (uintptr_t)id);
}

// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/prctl.h>

#include "pmu/discover.h"
#include "pmu/explain.h"
#include "pmu/file.h"

#define DEFAULT_PARANOID 2

bool kernel_is_locked_down(void)
{
	char text[4096];

	if (!pmu_file_read(text, sizeof(text), "/sys/kernel/security/lockdown"))
		return strstr(text, "[confidentiality]");
	return !pmu_file_read(text, sizeof(text), "/proc/cmdline") &&
	       strstr(text, "lockdown=confidentiality");
}

void open_context_read(struct open_context *context)
{
	struct pmu_list list;

	if (pmu_file_read_number(&context->paranoid, "/proc/sys/kernel/perf_event_paranoid"))
		context->paranoid = DEFAULT_PARANOID;
	context->kernel_has_perf = !pmu_discover(&list, "/sys");
	context->has_core_pmu = list.cores;
	context->seccomp_filter = prctl(PR_GET_SECCOMP) == SECCOMP_MODE_FILTER;
	context->lockdown = kernel_is_locked_down();
	pmu_list_free(&list);
}

static const char seccomp[] = "a seccomp filter blocks perf_event_open: allow it in the container";

static const char *explain_denial(const struct open_context *context, const struct event *e,
				  int error)
{
	/* perf_event_paranoid fails with EACCES; seccomp filters usually with EPERM. */
	if (error == EPERM && context->seccomp_filter)
		return seccomp;
	if (error == EPERM && context->lockdown)
		return EXPLAIN_LOCKDOWN;
	if (context->paranoid > 2)
		return "kernel.perf_event_paranoid forbids all events: set it to 2, or run as root";
	if (context->paranoid > 0 && e->pid == -1)
		return "kernel.perf_event_paranoid forbids CPU-wide events: set it to 0, or grant CAP_PERFMON";
	if (context->paranoid > 1 && !e->attr.exclude_kernel)
		return "kernel.perf_event_paranoid forbids counting the kernel: set it to 1, or grant CAP_PERFMON";
	if (e->pid > 0)
		return "no permission to ptrace the task: grant CAP_PERFMON";
	if (context->seccomp_filter)
		return seccomp;
	return "the event needs privilege, or a security module denies it: run as root";
}

static bool needs_core_pmu(const struct event *e)
{
	return e->attr.type == PERF_TYPE_HARDWARE || e->attr.type == PERF_TYPE_HW_CACHE ||
	       e->attr.type == PERF_TYPE_RAW;
}

const char *event_explain_open_in(const struct open_context *context, const struct event *e,
				  int error)
{
	switch (error) {
	case EACCES:
	case EPERM:
		return explain_denial(context, e, error);
	case ENOSYS:
		if (context->seccomp_filter && context->kernel_has_perf)
			return seccomp;
		if (context->kernel_has_perf)
			return "the kernel does not implement what the event asks for";
		return "the kernel has no perf events: enable CONFIG_PERF_EVENTS";
	case ENOENT:
		if (needs_core_pmu(e) && !context->has_core_pmu)
			return "no core PMU: enable its driver, or the hypervisor's virtual PMU";
		return "no PMU has this event";
	case EMFILE:
		return "no file descriptor is left: raise ulimit -n";
	case ENFILE:
		return "the system has no file descriptor left: raise fs.file-max";
	case ENODEV:
		return "the CPU is offline, or lacks a feature that the event asks for";
	case EOPNOTSUPP:
		return "the PMU lacks a feature that the event asks for";
	case ENOSPC:
		return "no breakpoint slot is free";
	case EBUSY:
		return "another event has exclusive use of the PMU";
	case E2BIG:
		return "the attributes are newer than the kernel, or the group is too large to read";
	case EINVAL:
		if (e->group_fd >= 0)
			return "the attributes are invalid, or the event does not fit its group";
		return "the attributes are invalid";
	default:
		return strerror(error);
	}
}

const char *event_explain_open(const struct event *e, int error)
{
	struct open_context context;
	int saved = errno;

	open_context_read(&context);
	errno = saved;
	return event_explain_open_in(&context, e, error);
}

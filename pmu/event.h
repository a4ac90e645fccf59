/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One perf event: initialize, open, enable, disable and read it.
 *
 * Functions that can fail return 0, or -1 with errno set.
 */
#ifndef PMU_EVENT_H
#define PMU_EVENT_H

#include <linux/perf_event.h>
#include <stddef.h>
#include <sys/types.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A field that attr.read_format does not ask for is 0. */
struct event_result {
	unsigned long long value;
	unsigned long long enabled;
	unsigned long long running;
	unsigned long long id;
	unsigned long long lost;
};

struct event {
	/* attr grows with the uapi header; the padding keeps this layout fixed. */
	union {
		struct perf_event_attr attr;
		unsigned char attr_padding[256];
	};
	const char *name;
	int fd;
	/* The arguments of the last open. */
	pid_t pid;
	int cpu;
	int group_fd;
	struct event_result result;
	void *mmap_buffer;
	/* Private: the one thread that it counts, and the process that mapped the user page. */
	unsigned long counted_thread;
	pid_t mapped_by;
};

/* All set PERF_FORMAT_TOTAL_TIME_ENABLED and _RUNNING. The default type is PERF_TYPE_RAW. */
void event_init(struct event *e, unsigned long long config);
void event_init_named(struct event *e, unsigned long long config, const char *name);
void event_init_opts(struct event *e, unsigned long long config, int type, const char *name);
/* Disabled, with period 1000. The caller sets attr.sample_regs_intr. */
void event_init_sampling(struct event *e, unsigned long long config);

/* By default these count the calling thread on any CPU, and close on exec. */
int event_open(struct event *e);
int event_open_with_pid(struct event *e, pid_t pid);
/* Counts every task on the CPU. */
int event_open_with_cpu(struct event *e, int cpu);
int event_open_with_group(struct event *e, int group_fd);
int event_open_with_options(struct event *e, pid_t pid, int cpu, int group_fd);
/* The system call, with exactly these PERF_FLAG_* bits. */
int event_open_with_flags(struct event *e, pid_t pid, int cpu, int group_fd, unsigned long flags);
void event_close(struct event *e);

int event_enable(struct event *e);
int event_disable(struct event *e);
int event_reset(struct event *e);
/* The same for the whole group of which @e is the leader or a sibling. */
int event_enable_group(struct event *e);
int event_disable_group(struct event *e);
int event_reset_group(struct event *e);
int event_id(struct event *e, unsigned long long *id);
/* Any PERF_EVENT_IOC_* request that returns 0 on success. */
int event_ioctl(struct event *e, unsigned long request, unsigned long arg);

/*
 * Fills e->result, in any read format. ENODATA: a pinned event is in error state.
 * EINVAL: a sibling with PERF_FORMAT_GROUP needs PERF_FORMAT_ID to find its own value.
 */
int event_read(struct event *e);
/*
 * Fills the results of a whole group with one read. members[0] is the leader and has
 * PERF_FORMAT_GROUP; the siblings follow in the order in which they were opened.
 */
int event_read_group(struct event *members, size_t count);

/*
 * Scales a multiplexed count: value * time_enabled / time_running.
 * ENODATA: time_running is 0, which is not a count of zero. ERANGE: the result exceeds 64 bits.
 */
int event_scale(const struct event_result *result, unsigned long long *scaled);

/* One TAP comment on standard output. */
void event_report(const struct event *e);
void event_report_justified(const struct event *e, int name_width, int result_width);
/* Another, with each field of e->attr that is not 0. */
void event_report_attr(const struct event *e);

/* The event on which this thread's last failing call above failed, or NULL. Clears it. */
struct event *event_take_failed(void);

#ifdef __cplusplus
}
#endif

#endif

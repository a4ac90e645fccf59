/* SPDX-License-Identifier: GPL-2.0 */
/* A supervised process: its output, its deadline, and the cleanup of its descendants. */
#ifndef LIB_HARNESS_PROCESS_H
#define LIB_HARNESS_PROCESS_H

#include "lib/base/util.h"

struct process {
	pid_t pid;
	int output;
	bool was_late;
	/* The caller's deadline, and how much later it is for the time that one of us was stopped. */
	u64 deadline, stopped_ns;
	bool was_stopped;
	bool ended;
	/* As waitpid() gives it, once @ended. */
	int status;
	unsigned char buffer[4096];
	size_t next, filled;
};

enum {
	PROCESS_ENDED = -1,
	PROCESS_TIMEOUT = -2,
	/* A signal has asked us to stop. Clean up, then call process_obey_interrupt(). */
	PROCESS_INTERRUPTED = -3,
};

/* Collects bytes into lines. An overlong line is split. */
struct line {
	char text[2048];
	size_t length;
};

/* Once, first: resets what we inherited, adopts orphans, and blocks the signals that end a run. */
void process_supervise(void);

/* Unblocks all signals, and gives them their default actions. */
void process_reset_signals(void);

/* As fork(). The child leads a process group, writes to our pipe, and gets SIGTERM if we die. */
pid_t process_fork(struct process *process);

/*
 * The next byte of its output, or one of the codes above. @deadline is in wall_ns(), and moves while
 * we, the process or a descendant are stopped by a signal or a debugger.
 */
int process_read_byte(struct process *process, u64 deadline);
/* 0 with the next line, or one of the codes above. */
int process_read_line(struct process *process, struct line *line, u64 deadline);

/*
 * Ends the process, if need be with @signal and then SIGKILL, and all that it started.
 * Returns whether anything outlived it.
 */
bool process_stop(struct process *process, int signal);
/* Kills all our descendants but the child @spared, if any. Returns whether there were some. */
bool process_stop_children(pid_t spared);
/* How it ended: "exited with status 3", "was killed by signal 11 (Segmentation fault)". */
const char *process_describe_end(const struct process *process);

/* If a signal has asked us to stop, dies of it. */
void process_obey_interrupt(void);

/* Returns true when line->text is whole. Control characters become '?'. */
bool line_add(struct line *line, unsigned char byte);

#endif

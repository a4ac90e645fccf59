/* SPDX-License-Identifier: GPL-2.0 */
/* Workloads that generate a known number of events. Each accounts for its own overhead. */
#ifndef LIB_SOURCE_WORKLOAD_H
#define LIB_SOURCE_WORKLOAD_H

#include "lib/arch/arch.h"
#include "lib/base/util.h"

/* @iterations * LOOP_INSTRUCTIONS instructions, and @iterations branches. */
void work_loop(u64 iterations);
/* The same for a hardware source. It is timed, for loop_rate. */
void work_counted_loop(u64 iterations);
/* One page fault each. */
void work_touch_pages(u64 pages);
/* Stores to watched_word(). */
void work_store(u64 stores);
/* Stays on the CPU for this long in total, however often it is preempted. */
void work_spin(u64 ns);
/* Stays off the CPU for at least this long. */
void work_sleep(u64 ns);
/* Sleeps as briefly as it can, so that the caller's events are scheduled out and in again. */
void leave_cpu(void);

/* Sets the task's comm to @number. An event with attr.comm writes COMM_RECORD_SIZE bytes. */
#define COMM_RECORD_SIZE 24
void emit_comm(unsigned int number);
void emit_comms(unsigned int first, unsigned int count);

/* The loop's instructions per nanosecond, at the fastest that this process or a child saw. */
extern double loop_rate;
/* Whether @ip lies in the code of work_loop(), work_touch_pages() or work_store(). */
bool is_workload_address(u64 ip);
/* At the same address in every process, so that a watchpoint survives exec. */
volatile unsigned int *watched_word(void);
/* Touches the program's code, data and stack, so that they cause no page fault later. */
void prefault_program(void);

#endif

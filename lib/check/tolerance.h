/* SPDX-License-Identifier: GPL-2.0 */
/* The tolerances that several tests share. One that a single test uses is defined there. */
#ifndef LIB_CHECK_TOLERANCE_H
#define LIB_CHECK_TOLERANCE_H

/*
 * The test's own code runs between the workloads. One check, with the library call inside it,
 * takes fewer user-space instructions and branches than this, even at -O0.
 */
#define CALL_INSTRUCTIONS 600
#define CALL_BRANCHES 120

/*
 * x86 counts an extra instruction and branch for each interrupt. A CPU that makes progress runs
 * this many instructions between two interrupts, and this much time passes.
 */
#define INSTRUCTIONS_PER_INTERRUPT 1000
#define NS_PER_INTERRUPT 10000

/* No CPU clock is faster. */
#define MAX_CYCLES_PER_NS 10
/* Stalls, and an SMT sibling that takes issue slots, slow the loop down by less than this. */
#define MAX_LOOP_SLOWDOWN 1.75

/*
 * Two counters may see a change of privilege level a few cycles apart. The kernel entry that it
 * belongs to takes a hundred times as long.
 */
#define CYCLES_PER_SKEWED_CYCLE 100

/* PMCR.E starts and stops all of Arm's counters. No more events than this retire in one cycle. */
#define MAX_ARM_SKEW 16

/*
 * An overflow interrupt skids: by some hundred events on Intel, thousands on AMD, and under an
 * emulator until the workload next enters the kernel, which is a quarter period.
 */
#define MAX_SKID(period) ((period) / 2)

/* An event that has not overflowed after so many periods never will. */
#define MAX_OVERFLOW_TRIES 20

/*
 * perf_adjust_period() corrects an eighth of the error each time, so after some dozen samples only
 * the workload's own variation is left.
 */
#define FREQUENCY_SLACK(interval) ((interval) / 3)

/* The first overflows can overshoot a period manyfold, and a tick corrects an eighth of that. */
#define PERIOD_ADJUST_TICKS 400

/*
 * Noise that leaves no trace outside perf is small: SMIs and VM exits add a fraction of a unit of
 * work to a hardware count, and getrusage() misses a page fault that changes no page table.
 */
#define SMALL_NOISE(per_unit) ((per_unit) / 16)

#endif

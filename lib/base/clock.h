/* SPDX-License-Identifier: GPL-2.0 */
/* The reference clocks for perf's times. */
#ifndef LIB_BASE_CLOCK_H
#define LIB_BASE_CLOCK_H

#include <time.h>

#include "lib/base/util.h"

#define USEC 1000ULL
#define MSEC (1000 * USEC)
#define SEC (1000 * MSEC)

static inline u64 clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * SEC + now.tv_nsec;
}

/* Like perf's own clock, this one is not slewed by NTP. */
static inline u64 wall_ns(void)
{
	return clock_ns(CLOCK_MONOTONIC_RAW);
}

static inline struct timespec timespec_from_ns(u64 ns)
{
	return (struct timespec) { .tv_sec = ns / SEC, .tv_nsec = ns % SEC };
}

/* How finely the kernel's timers fire: a whole tick without CONFIG_HIGH_RES_TIMERS. */
static inline u64 timer_resolution_ns(void)
{
	struct timespec resolution;

	clock_getres(CLOCK_MONOTONIC, &resolution);
	return resolution.tv_sec * SEC + resolution.tv_nsec;
}

/* The resolution of the coarse clocks. 0 without CONFIG_POSIX_TIMERS and a vDSO. */
static inline u64 tick_ns(void)
{
	struct timespec resolution = { 0 };

	clock_getres(CLOCK_MONOTONIC_COARSE, &resolution);
	return resolution.tv_nsec;
}

/*
 * perf's clock and CLOCK_MONOTONIC_RAW may scale one timer by separately calibrated factors.
 * The kernel rejects a clocksource that is off by more than 500 ppm.
 */
static inline u64 clock_drift(u64 ns)
{
	return ns / 1000;
}

#endif

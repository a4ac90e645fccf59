/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TESTS_COMMON_HOTPLUG_H
#define TESTS_COMMON_HOTPLUG_H

/* Moves the case to one of two CPUs of its PMU, and returns the other. */
int cpu_make_spare(void);
/* Requires --intrusive, and skips the case where the CPU cannot go offline. */
void cpu_take_offline(int cpu);
void cpu_bring_online(int cpu);
/* Moves the case to a CPU that has just been offline. */
void cpu_restart_and_enter(void);

#endif

/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TESTS_COMMON_HOTPLUG_H
#define TESTS_COMMON_HOTPLUG_H

/* Requires --intrusive, and skips the case where the CPU cannot go offline. */
void cpu_take_offline(int cpu);
void cpu_bring_online(int cpu);

#endif

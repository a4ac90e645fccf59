/* SPDX-License-Identifier: GPL-2.0 */
/* pmu known-issues: a known-issues file for the failures of a saved run. */
#ifndef UTILS_COMPARE_ENTRIES_H
#define UTILS_COMPARE_ENTRIES_H

int entries_main(int argc, char **argv);

#endif

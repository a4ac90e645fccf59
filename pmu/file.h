/* SPDX-License-Identifier: GPL-2.0 */
/* The one-value files of sysfs and procfs. Paths are printf formats. */
#ifndef PMU_FILE_H
#define PMU_FILE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Drops the trailing newline. EFBIG: the text does not fit. EILSEQ: it holds a NUL. */
int pmu_file_read(char *text, size_t size, const char *path, ...)
	__attribute__((format(printf, 3, 4)));
/* The same for a PMU's events directory, whose files Intel's hybrid driver pads with NULs. */
int pmu_file_read_event(char *text, size_t size, const char *path, ...)
	__attribute__((format(printf, 3, 4)));
/* EINVAL: the file does not hold exactly one number. */
int pmu_file_read_number(long *number, const char *path, ...) __attribute__((format(printf, 2, 3)));
/* The number after "@field:" in a file such as /proc/self/status. ENODATA: no such field. */
int pmu_file_read_field(long *number, const char *field, const char *path, ...)
	__attribute__((format(printf, 3, 4)));
bool pmu_file_exists(const char *path, ...) __attribute__((format(printf, 1, 2)));

#ifdef __cplusplus
}
#endif

#endif

/* SPDX-License-Identifier: GPL-2.0 */
/* Version numbers of Linux and QEMU, as integers that compare in the same order. */
#ifndef LIB_BASE_VERSION_H
#define LIB_BASE_VERSION_H

#include "lib/base/range.h"

#define VERSION_TEXT 24

/* The X.Y.Z that @text starts with. */
u64 version_parse(const char *text);
/* The upstream version of a kernel with this "uname -r" and "uname -v". */
u64 version_of_kernel(const char *release, const char *build);
/* "6.12", "6.2..6.12", "6.2.." or "..6.12.3". Both ends belong to the range. */
bool version_parse_range(const char *text, struct range *range);
/* X.Y.0 for X.Y.Z. */
u64 version_series(u64 version);
/* Leaves out a last part of 0. */
const char *version_format(char text[VERSION_TEXT], u64 version);

#endif

/* SPDX-License-Identifier: GPL-2.0 */
/* Each of these returns the descriptor of a temporary file, which QEMU can inherit. */
#ifndef UTILS_GUEST_DECOMPRESS_H
#define UTILS_GUEST_DECOMPRESS_H

#include "lib/base/util.h"

/* -1 if @fd ends before @size bytes. */
int copy_part(int fd, off_t start, size_t size);
/* What @tool makes of @input. Or -1, with errno ENOENT if there is no such tool. */
int try_decompress(const char *tool, int input);
/* The same, but dies. @input is from the file @path. */
int decompress(const char *tool, int input, const char *path);

#endif

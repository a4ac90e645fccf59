/* SPDX-License-Identifier: GPL-2.0 */
/* Kernel images, in the forms that builds and distributions give them. */
#ifndef UTILS_GUEST_IMAGE_H
#define UTILS_GUEST_IMAGE_H

#include "utils/guest/machine.h"

/*
 * The path that QEMU is to boot: @path, or if that is compressed, a temporary file that this
 * process and its children can open. Dies unless it is a kernel for @machine.
 */
const char *image_unpack(const struct machine *machine, const char *path);
/* The kernel's version, if @path is a bzImage. Otherwise 0. */
u64 bzimage_version(const char *path);

#endif

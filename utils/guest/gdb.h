/* SPDX-License-Identifier: GPL-2.0 */
/* --gdb: the socket of QEMU's stub, and the command that attaches to it. */
#ifndef UTILS_GUEST_GDB_H
#define UTILS_GUEST_GDB_H

#include <sys/types.h>

const char *gdb_make_socket_path(void);
/* Prints the command, once @qemu has made the socket. */
void gdb_invite(pid_t qemu);
/* Removes the socket, if there is one. */
void gdb_clean_up(void);

#endif

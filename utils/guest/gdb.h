/* SPDX-License-Identifier: GPL-2.0 */
/* --gdb: the socket of QEMU's stub, and the command that attaches to it. */
#ifndef UTILS_GUEST_GDB_H
#define UTILS_GUEST_GDB_H

/* Prints the command, and returns the path for the socket. */
const char *gdb_invite(void);
/* Removes the socket, if there is one. */
void gdb_clean_up(void);

#endif

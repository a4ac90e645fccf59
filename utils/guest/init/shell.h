/* SPDX-License-Identifier: GPL-2.0 */
/* The guest's side of --shell. */
#ifndef UTILS_GUEST_INIT_SHELL_H
#define UTILS_GUEST_INIT_SHELL_H

/* Ends the guest when the shell exits. */
void shell_at_terminal(void);
/* Relays the output and the exit status of the host's script. */
void shell_run_commands(void);

#endif

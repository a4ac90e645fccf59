/* SPDX-License-Identifier: GPL-2.0 */
/* The running QEMUs: the records that their guests send, their timeouts, and their end. */
#ifndef UTILS_GUEST_VM_H
#define UTILS_GUEST_VM_H

#include "utils/guest/console.h"
#include "utils/runner/options.h"

struct message {
	/* A record, as in protocol.h. */
	char *text;
	/* When it arrived, in wall_ns(). */
	u64 ns;
};

struct vm {
	const struct options *options;
	struct process qemu;
	struct console console;
	/* Why it sends no more, as a PROCESS_* code; and its own message, if it gave up. */
	int end;
	char *error;
	/* The current timeout, and QEMU's CPU time when it was set. */
	u64 deadline, timeout_ns, used_ns;
	struct line record;
	bool escaped, has_begun;
	struct message *messages;
	size_t message_count, next_message;
	/* When its current case started, or 0. */
	u64 case_start_ns;
};

/* Boots one more guest, and closes @initramfs. */
struct vm *vm_start(const struct options *options, FILE *initramfs);
/* Waits for the guest's next record, while it keeps the others'. NULL if none will come. */
struct message *vm_next(struct vm *vm);
/* Gives the guest the time for one more case, or all the time that it takes. */
void vm_extend_deadline(struct vm *vm);
void vm_lift_deadline(struct vm *vm);
/* Kills all guests. What they have sent stays, until vm_free_all(). */
void vm_stop_all(void);
void vm_free_all(void);

/* "died" or "hung". */
const char *vm_fate(const struct vm *vm);
/* Tells on standard error why the guest ended before it ran anything. */
__noreturn void vm_die_unbooted(struct vm *vm);
void vm_print_console(struct vm *vm);

#endif

// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <signal.h>

#include "lib/base/clock.h"
#include "lib/base/settings.h"
#include "utils/common/spawn.h"
#include "utils/guest/gdb.h"
#include "utils/guest/machine.h"
#include "utils/guest/prepare.h"
#include "utils/guest/protocol.h"
#include "utils/guest/vm.h"

/* The guest times its cases out by its own clock, which may be this much slower than ours. */
#define SLOWDOWN 3
/* And one more for each CPU. */
#define BOOT_SECONDS 30
/* A QEMU that uses less than 1/N of its timeout as CPU time is idle, not starved. */
#define MAX_STARVATION 20
/* With this much memory, any kernel gets as far as its console. */
#define AMPLE_MB 256
/* QEMU writes a byte at a time. To wake up for each would take the cores from the guests. */
#define POLL_NS (5 * MSEC)
#define READ_NS (50 * USEC)

static struct vm **vms;
static size_t vm_count;

static u64 qemu_cpu_ns(const struct vm *vm)
{
	clockid_t clock;

	return clock_getcpuclockid(vm->qemu.pid, &clock) ? 0 : clock_ns(clock);
}

static void set_timeout(struct vm *vm, u64 ns)
{
	vm->deadline = wall_ns() + ns;
	vm->timeout_ns = ns;
	vm->used_ns = qemu_cpu_ns(vm);
}

static u64 case_timeout_ns(void)
{
	return SLOWDOWN * (settings.timeout_seconds + 1) * SEC;
}

void vm_extend_deadline(struct vm *vm)
{
	set_timeout(vm, case_timeout_ns());
}

void vm_lift_deadline(struct vm *vm)
{
	vm->deadline = ~0ULL;
}

/* A busy host gives QEMU only a share of the time, and then the deadline is extended. */
static bool is_hung(struct vm *vm)
{
	u64 used;

	/* A debugger may stop it for any length of time. */
	if (wall_ns() < vm->deadline || vm->options->gdb)
		return false;
	used = qemu_cpu_ns(vm) - vm->used_ns;
	if (used < vm->timeout_ns / MAX_STARVATION || used >= vm->timeout_ns / 2)
		return true;
	set_timeout(vm, vm->timeout_ns - used);
	return false;
}

struct vm *vm_start(const struct options *options, FILE *initramfs)
{
	char *path = xasprintf("/proc/self/fd/%d", fileno(initramfs));
	struct boot boot = { .kernel = guest_files.kernel, .initramfs = path };
	struct vm *vm = must(calloc(1, sizeof(*vm)));

	vm->options = options;
	boot.gdb_socket = options->gdb ? gdb_make_socket_path() : NULL;
	/* Each guest reads it from the start. */
	boot.snapshot = guest_files.snapshot ? open(guest_files.snapshot, O_RDONLY) : 0;
	if (boot.snapshot < 0)
		die("cannot open the snapshot: %s", strerror(errno));
	process_spawn(&vm->qemu, machine_command(options, &boot));
	if (boot.snapshot)
		close(boot.snapshot);
	if (options->gdb)
		gdb_invite(vm->qemu.pid);
	fclose(initramfs);
	free(path);
	set_timeout(vm, case_timeout_ns() + (BOOT_SECONDS + machine_cpus(options)) * SEC);
	APPEND(vms, vm_count, vm);
	return vm;
}

static void take_record(struct vm *vm, const char *line)
{
	if (!vm->has_begun || line[0] == RECORD_ERROR) {
		/* The firmware may have printed bytes that look like the guest's. */
		const char *magic = strstr(line, GUEST_MAGIC);

		if (!magic || magic == line)
			return;
		line = magic - 1;
		if (line[0] == RECORD_ERROR) {
			vm->error = must(strdup(magic + strlen(GUEST_MAGIC)));
			vm->end = PROCESS_ENDED;
			return;
		}
		vm->has_begun = true;
	}
	APPEND(vm->messages, vm->message_count,
	       ((struct message) { must(strdup(line)), wall_ns() }));
}

static void take_byte(struct vm *vm, int byte)
{
	if (!(byte & GUEST_BIT)) {
		console_add(&vm->console, byte);
	} else if (!vm->escaped && byte == (GUEST_ESCAPE | GUEST_BIT)) {
		vm->escaped = true;
	} else {
		if (line_add(&vm->record, vm->escaped ? byte : byte & ~GUEST_BIT))
			take_record(vm, vm->record.text);
		vm->escaped = false;
	}
}

/* Up to the next record. Returns whether there was one. */
static bool read_record(struct vm *vm)
{
	size_t count = vm->message_count;
	u64 deadline = wall_ns() + READ_NS;

	while (!vm->end && vm->message_count == count) {
		int byte = process_read_byte(&vm->qemu, deadline);

		if (byte == PROCESS_INTERRUPTED)
			vm_stop_all();
		if (byte >= 0)
			take_byte(vm, byte);
		else if (vm->qemu.next < vm->qemu.filled)
			deadline = wall_ns() + READ_NS;
		else if (byte == PROCESS_TIMEOUT)
			break;
		else
			vm->end = byte;
		/* Nor may an endless flood on the console hide a hang. */
		if (byte == '\n' && wall_ns() > vm->deadline)
			break;
	}
	return vm->message_count > count;
}

struct message *vm_next(struct vm *vm)
{
	const struct timespec pause = timespec_from_ns(POLL_NS);

	while (vm->next_message == vm->message_count && !read_record(vm)) {
		if (!vm->end && is_hung(vm))
			vm->end = PROCESS_TIMEOUT;
		if (vm->end)
			return NULL;
		nanosleep(&pause, NULL);
		for (size_t i = 0; i < vm_count; i++)
			while (vms[i] != vm && read_record(vms[i]))
				;
	}
	return &vm->messages[vm->next_message++];
}

void vm_stop_all(void)
{
	/* This ends all of our children. */
	process_stop(&vms[0]->qemu, SIGKILL);
	for (size_t i = 1; i < vm_count; i++)
		close(vms[i]->qemu.output);
	gdb_clean_up();
	process_obey_interrupt();
}

void vm_free_all(void)
{
	while (vm_count) {
		struct vm *vm = vms[--vm_count];

		while (vm->message_count)
			free(vm->messages[--vm->message_count].text);
		console_free(&vm->console);
		free(vm->messages);
		free(vm->error);
		free(vm);
	}
}

const char *vm_fate(const struct vm *vm)
{
	return vm->end == PROCESS_TIMEOUT ? "hung" : "died";
}

static void print_error_line(const char *line)
{
	fprintf(stderr, "%s\n", line);
}

void vm_print_console(struct vm *vm)
{
	console_show(&vm->console, print_error_line);
}

void vm_die_unbooted(struct vm *vm)
{
	static const char *const shortages[] = {
		"deadlocked on memory", "Out of memory",    "warn_alloc",
		"Failed to allocate",	"unpacking failed", "error -12",
	};

	if (vm->error)
		die("%s", vm->error);
	vm_print_console(vm);
	for (size_t i = 0; i < ARRAY_SIZE(shortages); i++)
		if (console_says(&vm->console, shortages[i]))
			die(TOO_LITTLE_MEMORY);
	if (!vm->console.count && machine_memory_mb(vm->options) < AMPLE_MB)
		die("the guest %s before it had a console; perhaps " TOO_LITTLE_MEMORY,
		    vm_fate(vm));
	die("the guest %s before it ran anything", vm_fate(vm));
}

// SPDX-License-Identifier: GPL-2.0
#include <link.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/prctl.h>
/* musl 1.2.3 lacks MADV_POPULATE_WRITE. */
#include <linux/mman.h>

#include "lib/case/case.h"
#include "lib/base/clock.h"
#include "lib/check/expect.h"
#include "lib/case/overhead.h"
#include "lib/require/target.h"
#include "lib/source/workload.h"

/* Too few to make a huge page. */
#define PAGES_PER_MAPPING 128
#define PAGES_PER_CALL 16
/* A slice is short enough to pass without preemption on a loaded machine. */
#define SLICE_NS (100 * USEC)
#define STALL_NS (50 * USEC)
#define LOOPS_PER_CLOCK_READ 50
/* Clear of the program, its heap and its libraries on every architecture. */
#define WATCHED_ADDRESS 0x70000000
#define STACK_BYTES (40 * 1024)

/* Not inlined, so that it has one address, and the same overhead for every caller. */
#define WORKLOAD __attribute__((noinline, section("workload_text")))

extern const char __start_workload_text[], __stop_workload_text[];

bool is_workload_address(u64 ip)
{
	return ip >= (uintptr_t)__start_workload_text && ip < (uintptr_t)__stop_workload_text;
}

/* Within one page: QEMU's POWER does not count code that ends in a jump to another. */
WORKLOAD __attribute__((aligned(1024))) void work_loop(u64 iterations)
{
	if (iterations)
		arch_loop(iterations);
}

double loop_rate;

static void note_rate(u64 iterations, u64 ns)
{
	if (ns)
		loop_rate = MAX(loop_rate, (double)iterations * LOOP_INSTRUCTIONS / ns);
}

/*
 * QEMU runs its vCPUs round-robin, and an active counter also counts the other vCPUs. With -icount
 * an instruction takes a power of two of nanoseconds, so the clock shows how many those have run.
 */
void work_counted_loop(u64 iterations)
{
	u64 start = wall_ns(), ns, all;

	work_loop(iterations);
	ns = wall_ns() - start;
	note_rate(iterations, ns);
	overhead.work_loops += iterations;
	if (!target_is_emulated || ARCH_EMULATES_EACH_CPU || !iterations)
		return;
	for (all = ns / LOOP_INSTRUCTIONS; all >= 2 * iterations;)
		all /= 2;
	overhead.loops += saturating_sub(all, iterations);
	/* A turn that is longer than the loop looks like a larger power of two, so use the rate. */
	overhead.preemptions += ns >= iterations * LOOP_INSTRUCTIONS / loop_rate + STALL_NS;
}

WORKLOAD void work_touch_pages(u64 pages)
{
	size_t page_size = getpagesize();

	overhead.work_faults += pages;
	while (pages) {
		size_t count = MIN(pages, PAGES_PER_MAPPING);
		/* Read-only: it maps the zero page, and merges with no neighbour. */
		char *memory = mmap(NULL, count * page_size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS,
				    -1, 0);

		if (memory == MAP_FAILED)
			case_broken("cannot map memory: %s", strerror(errno));
		for (size_t i = 0; i < count; i++)
			(void)*(volatile char *)(memory + i * page_size);
		munmap(memory, count * page_size);
		overhead_add_calls(1 + count / PAGES_PER_CALL);
		pages -= count;
	}
}

volatile unsigned int *watched_word(void)
{
	static volatile unsigned int *word;

	if (word)
		return word;
	word = mmap((void *)WATCHED_ADDRESS, getpagesize(), PROT_READ | PROT_WRITE,
		    MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	if ((uintptr_t)word != WATCHED_ADDRESS)
		case_broken("cannot map a page at %#x", WATCHED_ADDRESS);
	return word;
}

WORKLOAD void work_store(u64 stores)
{
	volatile unsigned int *word = watched_word();

	overhead_add_calls(stores / PAGES_PER_CALL);
	while (stores--)
		*word = 1;
}

/* Returns the time. A long gap since @last is a stall: an interrupt, steal time or another task. */
static u64 note_progress(u64 *last)
{
	u64 gap = wall_ns() - *last;

	if (gap >= STALL_NS) {
		overhead.stalled_ns += gap;
		overhead.preemptions++;
	}
	return *last += gap;
}

/*
 * Wall time counts, in slices without a context switch. The thread's CPU time would not do: it
 * includes a part of each switch that perf's does not, and needs CONFIG_POSIX_TIMERS. Under strace
 * every slice has a switch, so such a slice counts for what its loops take on the fastest CPU.
 */
void work_spin(u64 ns)
{
	u64 left = ns + clock_drift(ns), switches = context_switches(), last = wall_ns();

	overhead.spun_ns += ns;
	while (left) {
		u64 start = note_progress(&last), slice, loops = 0, before = switches;

		do {
			work_loop(LOOPS_PER_CLOCK_READ);
			loops += LOOPS_PER_CLOCK_READ;
			overhead_add_calls(1);
			slice = note_progress(&last) - start;
		} while (slice < MIN(left, SLICE_NS));
		overhead.loops += loops;
		note_rate(loops, slice);
		switches = context_switches();
		overhead.preemptions += switches - before;
		if (switches != before)
			slice = loops * ARCH_MIN_LOOP_CYCLES / MAX_CYCLES_PER_NS;
		left = saturating_sub(left, slice);
	}
}

void work_sleep(u64 ns)
{
	struct timespec left = timespec_from_ns(ns);
	u64 start = wall_ns();

	while (nanosleep(&left, &left) && errno == EINTR)
		overhead_add_calls(1);
	overhead_add_calls(1);
	overhead.slept_ns += ns;
	overhead.overslept_ns += saturating_sub(wall_ns() - start, ns);
}

void leave_cpu(void)
{
	const struct timespec pause = timespec_from_ns(20 * USEC);

	/* So short a sleep can end before the task has been switched out. */
	for (u64 before = context_switches(); context_switches() == before; overhead_add_calls(2))
		nanosleep(&pause, NULL);
}

void emit_comm(unsigned int number)
{
	char name[16];

	snprintf(name, sizeof(name), "%07u", number);
	overhead_add_calls(4);
	ASSERT_OK(prctl(PR_SET_NAME, name));
}

void emit_comms(unsigned int first, unsigned int count)
{
	while (count--)
		emit_comm(first++);
}

__attribute__((no_sanitize("address"))) static void touch(uintptr_t start, uintptr_t end,
							  bool write)
{
	uintptr_t page_size = getpagesize(), page = start & -page_size;

	/* Quicker than a fault for each page, where the kernel has it. */
	if (write && start < end)
		madvise((void *)page, end - page, MADV_POPULATE_WRITE);
	for (; start < end; start = (start | (page_size - 1)) + 1) {
		volatile char *byte = (volatile char *)start;
		char value = *byte;

		if (write)
			*byte = value;
	}
}

static int touch_object(struct dl_phdr_info *object, size_t size, void *unused)
{
	uintptr_t read_only_end = 0;

	for (int i = 0; i < object->dlpi_phnum; i++)
		if (object->dlpi_phdr[i].p_type == PT_GNU_RELRO)
			read_only_end = object->dlpi_addr + object->dlpi_phdr[i].p_vaddr +
					object->dlpi_phdr[i].p_memsz;
	for (int i = 0; i < object->dlpi_phnum; i++) {
		typeof(object->dlpi_phdr) segment = &object->dlpi_phdr[i];
		uintptr_t start = object->dlpi_addr + segment->p_vaddr;

		if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_R))
			continue;
		touch(start, start + segment->p_memsz, false);
		if (segment->p_flags & PF_W)
			touch(MAX(start, read_only_end), start + segment->p_memsz, true);
	}
	return 0;
}

void prefault_program(void)
{
	char stack[STACK_BYTES];

	explicit_bzero(stack, sizeof(stack));
	dl_iterate_phdr(touch_object, NULL);
	wall_ns();
	errno = 0;
	/* Some 600 pages. */
	overhead_add_calls(1000 / PAGES_PER_CALL);
}

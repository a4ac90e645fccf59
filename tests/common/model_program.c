// SPDX-License-Identifier: GPL-2.0
#include "lib/fixture/cgroup.h"
#include "lib/require/neighbour.h"
#include "lib/suite.h"
#include "tests/common/model_overflow.h"
#include "tests/common/model_program.h"

#define PREFIX "#   C| "

/* The program has only the functions that its steps need. */
enum part {
	PART_WORK = 1 << 0,
	PART_CHILD = 1 << 1,
	PART_OVERFLOWS = 1 << 2,
	PART_CGROUPS = 1 << 3,
};

static __printf(1, 2) void emit(const char *format, ...)
{
	char text[4096], *rest = text, *line;
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	while ((line = strsep(&rest, "\n")))
		printf(PREFIX "%s\n", line);
}

static unsigned int parts_of(const struct step *steps, size_t count)
{
	unsigned int parts = 0;

	for (const struct step *step = steps; step < steps + count; step++) {
		if (step->kind == STEP_WORK || step->kind == STEP_ROTATE)
			parts |= PART_WORK;
		if (step->kind == STEP_FORK)
			parts |= PART_WORK | PART_CHILD;
		if (step_opens(step) && step->period)
			parts |= PART_OVERFLOWS;
		if (step->kind == STEP_CGROUP || (step_opens(step) && step->scope == SCOPE_CGROUP))
			parts |= PART_CGROUPS;
	}
	return parts;
}

/* clang-format off */
static void emit_events(void)
{
	static const char *const headers[] = {
		"err", "errno", "fcntl", "linux/perf_event", "poll", "sched", "signal", "stdio",
		"sys/ioctl", "sys/mman", "sys/stat", "sys/syscall", "sys/wait", "time", "unistd",
	};

	emit("#define _GNU_SOURCE");
	for (size_t i = 0; i < ARRAY_SIZE(headers); i++)
		emit("#include <%s.h>", headers[i]);
	emit("#define OK(call) ({ long r = (long)(call); if (r == -1) err(2, \"%%s\", #call); r; })\n"
	     "#define ATTR(...) (struct perf_event_attr){ .size = sizeof(struct perf_event_attr), .exclude_kernel = 1, .exclude_hv = 1, __VA_ARGS__ }\n"
	     "typedef unsigned long long u64;\n"
	     "struct reading { u64 value, enabled, running, samples, pollin, signals; };\n"
	     "struct { int fd, group; struct perf_event_mmap_page *page; struct reading now, before; } e[%d];\n"
	     "int open_event(int i, struct perf_event_attr attr, int pid, int cpu, int group_fd, int flags) {\n"
	     "	e[i].group = attr.read_format & PERF_FORMAT_GROUP, e[i].now = (struct reading){ 0 };\n"
	     "	return e[i].fd = syscall(SYS_perf_event_open, &attr, pid, cpu, group_fd, flags | PERF_FLAG_FD_CLOEXEC);\n"
	     "}\n"
	     "int read_event(int i) {\n"
	     "	u64 words[%d];\n"
	     "	long size = read(e[i].fd, words, sizeof(words));\n"
	     "	if (size <= 0) return errno = size ? errno : ENODATA, -1;\n"
	     "	e[i].before = e[i].now;\n"
	     "	e[i].now = (struct reading){ .value = words[e[i].group ? 3 : 0], .enabled = words[1], .running = words[2] };\n"
	     "	return 0;\n"
	     "}\n"
	     "int close_event(int i) {\n"
	     "	int fd = e[i].fd;\n"
	     "	if (e[i].page) munmap(e[i].page, %d);\n"
	     "	return e[i].page = NULL, e[i].fd = 0, close(fd);\n"
	     "}\n"
	     "int move(pid_t pid, int cpu) {\n"
	     "	cpu_set_t set = { 0 };\n"
	     "	CPU_SET(cpu, &set);\n"
	     "	return sched_setaffinity(pid, sizeof(set), &set);\n"
	     "}",
	     SLOTS + 1, 3 + SLOTS, getpagesize() + MAX(MODEL_RING_BYTES, getpagesize()));
}

static void emit_work(void)
{
	emit("u64 now(void) {\n"
	     "	struct timespec t;\n"
	     "	return clock_gettime(CLOCK_MONOTONIC_RAW, &t), t.tv_sec * 1000000000ULL + t.tv_nsec;\n"
	     "}\n"
	     "int spin(u64 ns) { for (u64 start = now(); now() - start < ns + ns / 100;); return 0; }\n"
	     "int work(void) {\n"
	     "	long size = getpagesize(), pages = %llu;\n"
	     "	volatile char *fresh = (char *)OK(mmap(NULL, pages * size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));\n"
	     "	for (long i = 0; i < pages; i++) (void)fresh[i * size];\n"
	     "	for (int i = 0; i < %llu; i++) __asm__ volatile(\".rept %d\\nnop\\n.endr\");\n"
	     "	*(volatile int *)%#lx = 1;\n"
	     "	return spin(%llu);\n"
	     "}",
	     source_page_faults.work_per_unit / WORK_SHARE,
	     source_instructions.work_per_unit / WORK_SHARE, LOOP_INSTRUCTIONS - 2,
	     (unsigned long)watched_word(), source_task_clock.per_unit / WORK_SHARE);
}

static void emit_child(u64 rotation_ns)
{
	emit("pid_t child;\n"
	     "int commands[2], replies[2];\n"
	     "/* The child: works, spins, execs or quits. */\n"
	     "void serve(void) {\n"
	     "	for (char c = 0; write(101, &c, 1) == 1 && read(100, &c, 1) == 1 && c != 'q';)\n"
	     "		OK(c == 'w' ? work() : c == 's' ? spin(%llu) : execl(\"/proc/self/exe\", \"child\", \"serve\", NULL));\n"
	     "	_exit(0);\n"
	     "}\n"
	     "int tell(char c) {\n"
	     "	OK(write(commands[1], &c, 1));\n"
	     "	return c == 'q' ? waitpid(child, NULL, 0) : read(replies[0], &c, 1);\n"
	     "}\n"
	     "int start_child(void) {\n"
	     "	OK(pipe(commands)), OK(pipe(replies));\n"
	     "	if ((child = OK(fork()))) return read(replies[0], &(char){ 0 }, 1);\n"
	     "	for (int i = 0; i < %d; i++) if (e[i].fd) close(e[i].fd);\n"
	     "	close(commands[1]), dup2(commands[0], 100), dup2(replies[1], 101);\n"
	     "	return serve(), 0;\n"
	     "}",
	     rotation_ns, SLOTS);
}

static void emit_overflows(void)
{
	emit("volatile u64 signals[%d];\n"
	     "void on_signal(int number) { signals[number - SIGRTMIN]++; }\n"
	     "void listen_to(int i) {\n"
	     "	e[i].page = (void *)OK(mmap(NULL, %d, PROT_READ | PROT_WRITE, MAP_SHARED, e[i].fd, 0));\n"
	     "	signals[i] = 0, signal(SIGRTMIN + i, on_signal);\n"
	     "	OK(fcntl(e[i].fd, F_SETSIG, SIGRTMIN + i)), OK(fcntl(e[i].fd, F_SETOWN, getpid())), OK(fcntl(e[i].fd, F_SETFL, O_ASYNC));\n"
	     "}\n"
	     "void collect(int i) {\n"
	     "	e[i].now.pollin = poll(&(struct pollfd){ .fd = e[i].fd, .events = POLLIN }, 1, 0) > 0;\n"
	     "	e[i].now.signals = signals[i], e[i].now.samples = e[i].page->data_head / sizeof(struct perf_event_header);\n"
	     "}",
	     SLOTS, getpagesize() + MAX(MODEL_RING_BYTES, getpagesize()));
}

static void emit_cgroups(void)
{
	emit("/* Makes the cgroup if need be, and leaves it behind. Returns its directory. */\n"
	     "int enter(const char *name) {\n"
	     "	if (chdir(\"%s\")) OK(chdir(\"/sys/fs/cgroup\"));\n"
	     "	int directory = (mkdir(name, 0755), OK(open(name, O_RDONLY)));\n"
	     "	return OK(write(OK(openat(directory, \"cgroup.procs\", O_WRONLY)), \"0\", 1)), directory;\n"
	     "}",
	     PERF_CGROUPS);
}
/* clang-format on */

#define FIELD(attr, field) \
	if ((attr)->field) \
	printf(", ." #field " = %#llx", (u64)(attr)->field)
#define FLAG(attr, flag)  \
	if ((attr)->flag) \
	printf(", ." #flag " = 1")

static void print_open(int slot, const struct event *e, const char *pid, int leader,
		       const char *flags)
{
	const struct perf_event_attr *attr = &e->attr;

	printf("open_event(%d, ATTR(/* %s */ .type = %u", slot, e->name, attr->type);
	FIELD(attr, config);
	FIELD(attr, bp_type);
	FIELD(attr, bp_addr);
	FIELD(attr, bp_len);
	FIELD(attr, read_format);
	FIELD(attr, sample_period);
	FLAG(attr, wakeup_events);
	FLAG(attr, disabled);
	FLAG(attr, pinned);
	FLAG(attr, inherit);
	FLAG(attr, enable_on_exec);
	FLAG(attr, remove_on_exec);
	FLAG(attr, exclude_guest);
	printf("), %s, %d, ", pid, e->cpu);
	printf(leader < 0 ? "%d, %s)" : "e[%d].fd, %s)", leader, flags);
}

/* An event outside the model, in the spare slot. */
static void emit_bystander(struct event *e, int cpu, unsigned int count)
{
	e->cpu = cpu;
	printf(PREFIX "\t");
	if (count > 1)
		printf("for (int i = 0; i < %u; i++) ", count);
	printf("OK(");
	print_open(SLOTS, e, cpu < 0 ? "0" : "-1", -1, "0");
	printf(");\n");
}

/* What model_prepare() and the harness have set up. */
static void emit_set_up(const struct model *initial, unsigned int parts)
{
	struct event e;

	emit("int main(int argc, char **argv) {\n\tu64 got;");
	if (parts & PART_WORK)
		emit("\tOK(mmap((void *)%#lx, 4096, PROT_READ | PROT_WRITE, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0));",
		     (unsigned long)watched_word());
	emit(parts & PART_CHILD ? "\tif (argc > 1 && argv[1][0] == 's') serve();" :
				  "\t(void)argc, (void)argv;");
	if (parts & PART_WORK)
		emit("\twork(); /* Its own page faults. */");
	emit("\tOK(move(0, %d));", target_cpu());
	event_init_dummy_with(&e, &(struct perf_event_attr) { .pinned = 1 });
	if (neighbour_is_due(case_record->target))
		emit_bystander(&e, target_cpu(), 1);
	if (parts & PART_CGROUPS)
		emit("\tint cgroup = enter(\"inside\");\n\tenter(\"outside\");\n"
		     "\tOK(open_event(%d, ATTR(%s, .pinned = 1), cgroup, %d, -1, PERF_FLAG_PID_CGROUP));\n"
		     "\tenter(\"inside\");",
		     SLOTS,
		     target_pmu() ? ".config = PERF_COUNT_HW_INSTRUCTIONS" :
				    ".type = 1, .config = PERF_COUNT_SW_DUMMY",
		     target_cpu());
	if (initial->held_counters) {
		event_init_source(&e, &source_instructions);
		e.attr.pinned = 1;
		e.attr.disabled = 0;
		emit_bystander(&e, target_cpu(), initial->held_counters);
		if (initial->has_second_cpu)
			emit_bystander(&e, target_other_cpu(), initial->held_counters);
	}
	if (initial->features & MODEL_SWAPS || !(parts & PART_CHILD))
		return;
	emit("\t/* Not inherited, to prevent context swaps. */");
	event_init_dummy_with(&e, &(struct perf_event_attr) { 0 });
	emit_bystander(&e, -1, 1);
	if (target_pmu()) {
		event_init_source(&e, &source_instructions);
		emit_bystander(&e, -1, 1);
	}
}

/* As an expression that is -1 on failure. @model is in the state before it. */
static void print_step(const struct model *model, const struct step *step)
{
	static const char *const requests[] = {
		[STEP_ENABLE] = "ENABLE", [STEP_DISABLE] = "DISABLE", [STEP_RESET] = "RESET"
	};
	static const char *const pids[] = { "0", "-1", "cgroup" };
	int cpu =
		step->kind == STEP_MIGRATE && !model->migrated ? target_other_cpu() : target_cpu();
	struct event e;

	switch (step->kind) {
	case STEP_OPEN:
	case STEP_JOIN:
		step_describe(step, &e);
		print_open(step->slot, &e, pids[step->scope],
			   step->kind == STEP_JOIN ? step->leader : -1,
			   step->scope == SCOPE_CGROUP ? "PERF_FLAG_PID_CGROUP" : "0");
		break;
	case STEP_ENABLE:
	case STEP_DISABLE:
	case STEP_RESET:
		printf("ioctl(e[%d].fd, PERF_EVENT_IOC_%s, %s)", step->slot, requests[step->kind],
		       step->group ? "PERF_IOC_FLAG_GROUP" : "0");
		break;
	case STEP_READ:
	case STEP_CLOSE:
		printf("%s_event(%d)", step->kind == STEP_READ ? "read" : "close", step->slot);
		break;
	case STEP_WORK:
		printf("work()");
		break;
	case STEP_ROTATE:
		if (model->has_child)
			printf("tell('s')");
		else
			printf("spin(%llu)", model->rotation_ns);
		break;
	case STEP_CHILD_WORK:
	case STEP_EXEC:
	case STEP_EXIT:
		printf("tell('%c')", step->kind == STEP_EXEC ? 'x' : "wq"[step->kind == STEP_EXIT]);
		break;
	case STEP_SLEEP:
		printf("usleep(1000)");
		break;
	case STEP_MIGRATE:
		if (model->has_child)
			printf("usleep(1000) | move(child, %d) | ", cpu);
		printf("move(0, %d)", cpu);
		break;
	case STEP_FORK:
		printf("start_child()");
		break;
	case STEP_CGROUP:
		printf("enter(\"%s\")", model->outside_cgroup[PARENT] ? "inside" : "outside");
		break;
	}
}

static void emit_step(const struct model *model, const struct step *step, bool keeps_errno)
{
	const struct step *opened = step_opens(step) ? step : &model->events[step->slot].opened;
	/* A pinned event may be in the error state. */
	bool may_fail = step->kind == STEP_READ && model->features & MODEL_ERRORS;

	printf(PREFIX "\t%s", keeps_errno ? "got = (" : may_fail ? "(void)(" : "OK(");
	print_step(model, step);
	printf(keeps_errno ? ") < 0 ? errno : 0;" : ");");
	if (opened->period && !keeps_errno && (step_opens(step) || step->kind == STEP_READ))
		printf(" %s(%d);", step_opens(step) ? "listen_to" : "collect", step->slot);
	printf("\n");
}

static void emit_verdict(int slot, const struct mismatch *mismatch)
{
	u64 seen = mismatch->seen - mismatch->previous;
	struct range expected = between(saturating_sub(mismatch->expected.min, mismatch->previous),
					mismatch->expected.max - mismatch->previous);
	const char *field = mismatch->field;
	char text[RANGE_TEXT];

	if (mismatch->error != mismatch->expected_error) {
		emit("\tprintf(\"got: errno %%llu\\nexpected: %d\\n\", got);\n\treturn got != %d;",
		     mismatch->expected_error, mismatch->expected_error);
	} else if (!strcmp(field, FIELD_PINNED)) {
		emit("\tgot = 0;\n\tfor (int i = 0; i < %d; i++) got += e[i].fd && read_event(i);\n"
		     "\tprintf(\"got: %%llu events in the error state\\nexpected: %s than %u\\n\", got);\n"
		     "\treturn got == %u;",
		     SLOTS, seen ? "more" : "fewer", mismatch->errors, mismatch->errors);
	} else if (!strcmp(field, "signals") && seen > expected.max) {
		emit("\tgot = e[%d].now.signals;\n"
		     "\tprintf(\"got: %%llu signals\\nexpected: one for each of %%llu samples\\n\", got, e[%d].now.samples);\n"
		     "\treturn got > e[%d].now.samples;",
		     slot, slot, slot);
	} else if (mismatch->follows_enabled) {
		emit("\tu64 enabled = e[%d].now.enabled - e[%d].before.enabled;\n"
		     "\tgot = e[%d].now.running - e[%d].before.running;\n"
		     "\tprintf(\"got: running gains %%llu\\nexpected: %%llu, as enabled does\\n\", got, enabled);\n"
		     "\treturn got != enabled;",
		     slot, slot, slot, slot);
	} else {
		printf(PREFIX "\tgot = e[%d].now.%s", slot, field);
		if (mismatch->is_relative)
			printf(" - e[%d].before.%s", slot, field);
		printf(";\n");
		emit("\tprintf(\"got: %s %s %%llu\\nexpected: %s\\n\", got);", field,
		     mismatch->is_relative ? "gains" : "is", range_format(text, expected));
		/* This program's overhead is not the suite's, so an excess must be a clear one. */
		if (seen < expected.min)
			emit("\treturn got < %llu;", expected.min);
		else
			emit("\treturn got > %lluULL;", expected.max + (seen - expected.max) / 2);
	}
	emit("}");
}

void model_print_program(const struct sequence *sequence, const struct model *initial,
			 const struct mismatch *mismatch)
{
	const struct step *last = &sequence->steps[mismatch->step];
	unsigned int parts = parts_of(sequence->steps, mismatch->step + 1);
	struct model model = *initial;

	printf("#   as a program: sed -n 's/^%s//p' LOG > model.c && cc -O2 model.c\n", PREFIX);
	emit_events();
	if (parts & PART_WORK)
		emit_work();
	if (parts & PART_CHILD)
		emit_child(initial->rotation_ns);
	if (parts & PART_OVERFLOWS)
		emit_overflows();
	if (parts & PART_CGROUPS)
		emit_cgroups();
	emit_set_up(initial, parts);
	for (const struct step *step = sequence->steps; step <= last; step++) {
		emit_step(&model, step,
			  step == last && mismatch->error != mismatch->expected_error);
		model_step(&model, step, &(struct slack) { 0 });
	}
	if (model.has_child)
		emit("\tOK(tell('q'));");
	emit_verdict(last->slot, mismatch);
}

// SPDX-License-Identifier: GPL-2.0
/* From the records of an exec, a profiler can name the task and each of its instructions. */
#include "lib/base/procfs.h"
#include "lib/test.h"

#define MAX_MAPPINGS 128

FIXTURE(exec)
{
	struct child *child;
	struct event e;
	struct ring ring;
};

FIXTURE_SETUP(exec)
{
	target_enter(false);
	self->child = child_start();
	event_init_dummy_with(&self->e, &(struct perf_event_attr) { .comm = 1, .mmap = 1 });
}

FIXTURE_TEARDOWN(exec)
{
}

static void rename_task(void *unused)
{
	emit_comm(1);
}

static void rename_and_exec(FIXTURE_DATA(exec) * self)
{
	ASSERT_OK(event_open_with_pid(&self->e, self->child->pid));
	ring_attach(&self->ring, &self->e, RING_BYTES);
	child_call(self->child, rename_task, NULL);
	child_exec(self->child);
}

TEST_F(exec, enables_an_event_before_its_records)
{
	struct record record;

	self->e.attr.disabled = self->e.attr.enable_on_exec = 1;
	rename_and_exec(self);
	ASSERT_RECORD(&self->ring, &record, COMM, "enable_on_exec comes before the new comm");
	EXPECT_VALUE(record.header.misc, PERF_RECORD_MISC_COMM_EXEC, "a comm change is no exec");
	ASSERT_RECORD(&self->ring, NULL, MMAP, "the new mappings follow the new comm");
}

TEST_F(exec, removes_an_event_before_its_records)
{
	self->e.attr.remove_on_exec = 1;
	rename_and_exec(self);
	ASSERT_COMMS(&self->ring, 1, 1, "a comm change is no exec");
	ASSERT_RECORD(&self->ring, NULL, NONE, "remove_on_exec comes before the new comm");
}

struct mapping {
	u64 start, end, offset;
	char *name;
};

static void expect_reported(const struct mapping *reported, size_t count, struct mapping actual)
{
	while (count &&
	       (reported[count - 1].start > actual.start || reported[count - 1].end < actual.end))
		count--;
	if (!EXPECT_THAT(count, "each executable mapping has a record: %s", actual.name))
		return;
	reported += count - 1;
	/* Some kernels name a file on overlayfs by its layer. */
	if (actual.name[0] == '[')
		EXPECT_VALUE(reported->name, actual.name, "a special mapping has its name");
	else
		EXPECT_VALUE(reported->offset + actual.start - reported->start, actual.offset,
			     "the record has the file offset of %s", actual.name);
}

TEST_F(exec, reports_each_executable_mapping)
{
	struct mapping reported[MAX_MAPPINGS], actual;
	char line[PATH_MAX], protection[5];
	size_t count = 0, checked = 0;
	struct record record;
	FILE *maps;

	rename_and_exec(self);
	while (count < MAX_MAPPINGS && next_record_of(&self->ring, &record, PERF_RECORD_MMAP))
		reported[count++] =
			(struct mapping) { record.mmap.addr, record.mmap.addr + record.mmap.length,
					   record.mmap.offset, must(strdup(record.name)) };

	snprintf(line, sizeof(line), "/proc/%d/maps", pid_to_procfs(self->child->pid));
	maps = must(fopen(line, "re"));
	while (fgets(line, sizeof(line), maps)) {
		int name = 0;

		if (sscanf(line, "%llx-%llx %4s %llx %*s %*s %n", &actual.start, &actual.end,
			   protection, &actual.offset, &name) != 4)
			case_broken("/proc/PID/maps has an unknown format");
		actual.name = strim(line + name);
		/* A gate area is in each task without being mapped. */
		if (protection[2] != 'x' || !actual.name[0] || !strcmp(actual.name, "[vsyscall]") ||
		    !strcmp(actual.name, "[vectors]"))
			continue;
		expect_reported(reported, count, actual);
		checked++;
	}
	fclose(maps);
	EXPECT_VALUE(checked, at_least(1), "a program has an executable mapping");
	while (count)
		free(reported[--count].name);
}

TEST_HARNESS_MAIN

// SPDX-License-Identifier: GPL-2.0
/* An event on a trace event of uprobe_events or kprobe_events gets its fields, and holds it. */
#include "lib/require/privilege.h"
#include "lib/test.h"
#include "tests/common/raw.h"
#include "tests/common/trace.h"

/* What the probes fetch. */
static struct {
	int number;
	char text[2 * sizeof(u64)];
} fetched;

FIXTURE(named)
{
	struct event e;
	struct ring ring;
	/* As "system/name". */
	char name[48];
};

FIXTURE_SOURCES(named, PROBE_SOURCES);

FIXTURE_SETUP(named)
{
	REQUIRE(intrusive);
	source_use(variant->source);
	if (is_compat_task())
		case_skip("needs a 64-bit build: a probe's record has the kernel's words");
	snprintf(self->name, sizeof(self->name), "pmu_selftests/case_%d", getpid());
}

FIXTURE_TEARDOWN(named)
{
}

static void add_probe(struct event *e, const struct source *source, bool at_return)
{
	char place[64] = KERNEL_FUNCTION, location[160];

	if (source == &source_uprobe)
		snprintf(place, sizeof(place), "/proc/self/exe:%#llx",
			 file_offset_of(probed_function));
	snprintf(location, sizeof(location), "%s%s n=+u0(\\%p):s32 s=+u0(\\%p):ustring", place,
		 at_return ? "%return" : "", &fetched.number, fetched.text);
	add_named_probe(e, source, location);
	e->attr.disabled = 0;
}

/* Leaves the last sample in @record. */
static void sample_arguments(FIXTURE_DATA(named) * self, struct record *record)
{
	size_t number = tracepoint_field(self->name, " n;"),
	       string = tracepoint_field(self->name, " s;");

	self->e.attr.sample_period = 1;
	self->e.attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_RAW;
	ASSERT_OK(event_open(&self->e));
	ring_attach(&self->ring, &self->e, 1);
	memset(fetched.text, 'a', sizeof(fetched.text));

	/* Each string is shorter than the last, so stale padding shows. */
	for (int length = sizeof(fetched.text) - 1; length > 0; length--) {
		size_t offset;
		__u32 data_loc;

		fetched.number = -length;
		fetched.text[length] = '\0';
		source_of(&self->e)->work(1);
		ASSERT_RECORD(&self->ring, record, SAMPLE, "a hit generates a sample");
		EXPECT_VALUE(raw_number(record, number, sizeof(int)), -length,
			     "the raw data has each argument");
		data_loc = raw_number(record, string, sizeof(data_loc));
		offset = data_loc & UINT16_MAX;
		if (!EXPECT_VALUE(data_loc >> 16, length + 1, "__data_loc has the string's size") ||
		    !EXPECT_VALUE(offset + length, between(string, record->sample.raw.count - 1),
				  "the string follows the fields"))
			case_stop();
		EXPECT_VALUE((char *)record->sample.raw.bytes + offset, fetched.text,
			     "the raw data has the string");
		expect_raw_padding(record, offset + length + 1);
	}
	EXPECT_VALUE(ring_head(&self->ring), self->ring.position, "a hit generates one sample");
}

static u64 address_in(FIXTURE_DATA(named) * self, const struct record *record, const char *field)
{
	return (unsigned long)raw_number(record, tracepoint_field(self->name, field), sizeof(long));
}

/* A kprobe goes behind a landing pad or a global entry point. */
static struct range entry_of(const struct source *source)
{
	u64 address =
		source == &source_uprobe ? (uintptr_t)probed_function : kernel_function_address();

	return between(address, address + (source == &source_uprobe ? 0 : 16));
}

TEST_F(named, has_its_fields_at_entry)
{
	struct record record;

	add_probe(&self->e, variant->source, false);
	sample_arguments(self, &record);
	EXPECT_VALUE(address_in(self, &record, " __probe_ip;"), entry_of(variant->source),
		     "__probe_ip is the probed address");
}

TEST_F(named, has_its_fields_at_return)
{
	struct record record;

	add_probe(&self->e, variant->source, true);
	sample_arguments(self, &record);
	EXPECT_VALUE(address_in(self, &record, " __probe_func;"), entry_of(variant->source),
		     "__probe_func is the probed function");
	EXPECT_VALUE(address_in(self, &record, " __probe_ret_ip;"), record.sample.ip,
		     "__probe_ret_ip is where the function returns to");
}

static void open_without_privilege(void *e)
{
	drop_privilege(0);
	EXPECT_ERRNO(event_open_with_cpu(e, target_cpu()), EPERM,
		     "the raw data of a CPU's probe needs privilege");
}

TEST_F(named, is_not_held_by_a_failed_open)
{
	struct event *e = &self->e, leader;
	struct child *child;

	ASSERT_OK(sysctl_set("perf_event_paranoid", 0));
	add_probe(e, variant->source, false);
	e->attr.sample_type = PERF_SAMPLE_RAW;
	child = child_start();

	/* The first fails in the PMU's event_init(), and the second after it. */
	event_init_dummy(&leader);
	ASSERT_OK(event_open_with_pid(&leader, child->pid));
	child_call(child, open_without_privilege, e);
	EXPECT_ERRNO(event_open_with_group(e, leader.fd), EINVAL, "a group has one task");
	EXPECT_ERRNO(delete_named_probes(variant->source), 0, "a failed open holds no trace event");
}

/* Not a uprobe, which tracefs and perf cannot use at once. */
#define SHARED_SOURCES(X, f) X(f, tracepoint) X(f, kprobe)
SOURCE_FIXTURE(shared, SHARED_SOURCES);

TEST_F(shared, with_tracefs)
{
	const struct source *source = variant->source;
	char path[128];
	struct event e;

	REQUIRE(intrusive);
	event_init_source(&e, source);
	if (source == &source_kprobe) {
		add_probe(&e, source, false);
		snprintf(path, sizeof(path),
			 "/sys/kernel/tracing/events/pmu_selftests/case_%d/enable", getpid());
	} else {
		strcpy(path, "/sys/kernel/tracing/events/task/task_rename/enable");
	}
	ASSERT_OK(system_set(path, "1"));
	ASSERT_OK(event_open(&e));
	ASSERT_OK(event_enable(&e));
	for (int round = 1; round <= 3; round++) {
		source_work(source, 1);
		ASSERT_OK(event_read(&e));
		EXPECT_RESULT(&e, value, round * source->per_unit,
			      "an event counts each hit once, whether or not tracefs traces it");
		ASSERT_OK(system_write(path, round % 2 ? "0" : "1"));
	}
}

TEST_HARNESS_MAIN

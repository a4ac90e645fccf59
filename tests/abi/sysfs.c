// SPDX-License-Identifier: GPL-2.0
/* The PMUs' type, cpus, events and format files in sysfs are valid and match what opens. */
#include <dirent.h>

#include "lib/source/named.h"
#include "lib/case/limits.h"
#include "lib/test.h"
#include "pmu/file.h"

TEST(types)
{
	static const struct {
		const char *name;
		unsigned int type;
	} fixed[] = { { "software", PERF_TYPE_SOFTWARE },
		      { "tracepoint", PERF_TYPE_TRACEPOINT },
		      { "breakpoint", PERF_TYPE_BREAKPOINT } };
	const struct pmu_list *list = machine_pmus();

	if (!pmu_file_exists("/sys/bus"))
		case_skip("needs sysfs mounted on /sys");
	EXPECT_THAT(pmu_find(list, "software"), "the software PMU is listed");
	for (const struct pmu *pmu = list->pmus; pmu < list->pmus + list->count; pmu++) {
		for (size_t i = 0; i < ARRAY_SIZE(fixed); i++)
			EXPECT_VALUE(pmu->type == fixed[i].type, !strcmp(pmu->name, fixed[i].name),
				     "type %u belongs to the %s PMU only; %s has %u", fixed[i].type,
				     fixed[i].name, pmu->name, pmu->type);
		for (const struct pmu *other = list->pmus; other < pmu; other++)
			EXPECT_THAT(other->type != pmu->type, "%s and %s have different types",
				    other->name, pmu->name);
	}
}

/* Without this, a PMU that fails to register would only make its cases skip. */
TEST(no_pmu_is_missing)
{
	static const struct {
		const char *pmu, *marker;
	} markers[] = {
		{ "software", "/sys/bus/event_source" },
		{ "tracepoint", "/sys/kernel/tracing/events" },
		{ "uprobe", "/sys/kernel/tracing/uprobe_events" },
		{ "kprobe", "/sys/kernel/tracing/kprobe_events" },
	};

	if (!pmu_file_exists("%s", markers->marker))
		case_skip(NO_SYSFS);
	for (size_t i = 0; i < ARRAY_SIZE(markers); i++)
		if (pmu_file_exists("%s", markers[i].marker))
			EXPECT_THAT(pmu_find(machine_pmus(), markers[i].pmu),
				    "a kernel with %s has the %s PMU", markers[i].marker,
				    markers[i].pmu);
	if (ARCH_MIN_WATCHPOINTS)
		EXPECT_THAT(pmu_find(machine_pmus(), "breakpoint"),
			    "this architecture has the breakpoint PMU");
	if (arch_counters())
		EXPECT_THAT(machine_pmus()->cores,
			    "a CPU that reports counters in CPUID has a core PMU");
	if (pmu_file_exists("/sys/bus/platform/drivers/armv8-pmu") &&
	    pmu_file_exists("/sys/bus/platform/devices/pmu"))
		EXPECT_THAT(machine_pmus()->cores,
			    "armv8-pmu registers the PMU that the firmware describes");
}

TEST(cpus)
{
	const struct source *source;

	REQUIRE(hardware);
	source = working_hardware_source();
	for_each_cpu_in(cpu, usable_cpus()) {
		struct event e;

		event_init_source(&e, source);
		e.attr.disabled = 0;
		move_to_cpu(0, cpu);
		if (!cpu_mask_has(&target_pmu()->cpus, cpu)) {
			if (!event_open(&e) && !event_read(&e))
				EXPECT_RESULT(
					&e, running, 0,
					"an event does not run on CPU %d, outside its PMU's cpus",
					cpu);
		} else {
			ASSERT_OK(event_open_with_options(&e, 0, cpu, -1));
			source_work(source, 1);
			ASSERT_OK(event_read(&e));
			EXPECT_NOISY_COUNT(&e, 1, "an event counts on CPU %d, in its PMU's cpus",
					   cpu);
		}
		event_close(&e);
	}
}

SOURCE_FIXTURE(listed, HARDWARE_SOURCES);

TEST_F(listed, event_counts_what_it_says)
{
	const struct source *source = variant->source;
	const char *name = source_sysfs_name(source);
	struct named_event *listed;
	struct event e;

	if (!name)
		case_skip("sysfs does not list this event");
	listed = must(case_event(xasprintf("%s/%s/", target_pmu()->name, name), NULL));
	event_init_source(&e, source);
	e.attr.type = listed->event.attr.type;
	e.attr.config = listed->event.attr.config;
	ASSERT_OK(event_open(&e));
	ASSERT_OK(event_enable(&e));
	source_work(source, 1);
	ASSERT_OK(event_read(&e));
	EXPECT_NOISY_COUNT(&e, 1, "the sysfs encoding of %s counts that event", name);
}

/* "config1:0-7,32": each field lies in a config word, inside its 64 bits. */
static bool is_field(const char *text)
{
	const char *bits = strchr(text, ':');
	struct cpu_mask mask;

	return skip_prefix(text, "config") && bits && !cpu_mask_parse(&mask, bits + 1) &&
	       cpu_mask_count(&mask) && cpu_mask_next(&mask, 63) < 0;
}

TEST(formats)
{
	const struct pmu_list *list = machine_pmus();
	unsigned int fields = 0;

	for (const struct pmu *pmu = list->pmus; pmu < list->pmus + list->count; pmu++) {
		char *path = xasprintf("%s/format", pmu->path), text[128];
		DIR *dir = opendir(path);

		for (struct dirent *entry; dir && (entry = readdir(dir));) {
			if (entry->d_name[0] == '.')
				continue;
			ASSERT_OK(pmu_file_read(text, sizeof(text), "%s/%s", path, entry->d_name));
			EXPECT_THAT(is_field(text), "%s/%s names bits of a config word, not '%s'",
				    path, entry->d_name, text);
			fields++;
		}
		if (dir)
			closedir(dir);
		free(path);
	}
	if (!fields)
		case_skip("no PMU has a format directory");
}

TEST_HARNESS_MAIN

// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>

#include "lib/case/case.h"
#include "lib/harness/kernel_log.h"
#include "lib/harness/supervisor.h"
#include "lib/harness/header.h"
#include "lib/require/target.h"
#include "lib/base/settings.h"
#include "lib/source/hardware.h"
#include "lib/source/use.h"
#include "pmu/file.h"

#define MAX_PMUS_NAMED 24

/* The value after the first "@key :" in /proc/cpuinfo, until the next call. NULL if none. */
static const char *cpuinfo(const char *key)
{
	FILE *file = fopen("/proc/cpuinfo", "re");
	static char line[8192];
	char *value = NULL;

	while (file && !value && fgets(line, sizeof(line), file)) {
		char *rest = line;

		if (!strcmp(strim(strsep(&rest, ":")), key) && rest)
			value = strim(rest);
	}
	if (file)
		fclose(file);
	return value;
}

static void describe_cpu(FILE *out)
{
	/* x86, Arm, POWER, RISC-V and s390 each have their own key. */
	static const char *const keys[] = { "model name", "cpu", "uarch", "isa", "vendor_id" };
	const char *model = NULL;

	for (size_t i = 0; !model && i < ARRAY_SIZE(keys); i++)
		model = cpuinfo(keys[i]);
	if (!model && cpuinfo("CPU implementer")) {
		fprintf(out, "implementer %s, part ", cpuinfo("CPU implementer"));
		model = cpuinfo("CPU part");
	}
	fprintf(out, "%.200s; %d usable", model ? model : "unknown", cpu_mask_count(usable_cpus()));
	if (machine_pmus()->count)
		fprintf(out, " of %d online", cpu_mask_count(&machine_pmus()->online));
}

/* The core PMUs come first: a server has hundreds of others. */
static void describe_pmus(FILE *out)
{
	const struct pmu_list *list = machine_pmus();
	size_t named = 0;

	for (int core = 1; core >= 0; core--)
		for (const struct pmu *pmu = list->pmus; pmu < list->pmus + list->count; pmu++)
			if (pmu->core == core && named++ < MAX_PMUS_NAMED)
				fprintf(out, "%s%s%s", named > 1 ? ", " : "", pmu->name,
					core ? " (core)" : "");
	if (named > MAX_PMUS_NAMED)
		fprintf(out, " and %zu more", named - MAX_PMUS_NAMED);
	if (!named)
		fputs("none in /sys", out);
}

static void count_counters(const struct test_case *unused)
{
	const struct source *source;

	REQUIRE(hardware);
	source = working_hardware_source();
	printf("# %u for %s\n", source_capacity(source), source->name);
}

/* They are found by running them, which a broken PMU may not survive. */
static void describe_counters(FILE *out)
{
	const struct test_case probe = { .name = "counters", .run = count_counters };
	const char *last_pmu = NULL;
	unsigned int target = 0;

	if (settings.no_fork) {
		fputs("not probed with --no-fork", out);
		return;
	}
	do {
		char *output = supervise_probe(&probe, target);
		const char *pmu = case_record->pmu, *found = output + strspn(output, "# ");

		if (*case_record->skip_reason)
			found = case_record->skip_reason;
		if (!pmu)
			fprintf(out, "none (%.*s)", (int)strcspn(found, "\n"), found);
		else if (pmu != last_pmu)
			fprintf(out, "%s%s: %.*s", target ? "; " : "", pmu,
				(int)strcspn(found, "\n"), found);
		last_pmu = pmu;
		free(output);
	} while (++target < case_record->targets);
}

static void describe_hypervisor(FILE *out)
{
	const char *flags = cpuinfo("flags");
	bool flagged = flags && strstr(flags, " hypervisor");
	char text[128];

	if (settings.guest)
		fputs("QEMU, emulated", out);
	else if (!pmu_file_read(text, sizeof(text), "/sys/hypervisor/type"))
		fputs(text, out);
	else if (pmu_file_exists("/sys/firmware/qemu_fw_cfg") ||
		 pmu_file_exists("/sys/bus/platform/devices/QEMU0002:00") ||
		 pmu_file_exists("/sys/firmware/devicetree/base/fw-cfg@9020000"))
		fputs("QEMU", out);
	else if (flagged || pmu_file_exists("/sys/firmware/devicetree/base/hypervisor"))
		fputs("present", out);
	else
		fputs("none seen", out);
	if (!pmu_file_read(text, sizeof(text), "/sys/class/dmi/id/sys_vendor"))
		fprintf(out, "; machine by %s", text);
}

static void describe_paranoid(FILE *out)
{
	long level;

	if (pmu_file_read_number(&level, "/proc/sys/kernel/perf_event_paranoid"))
		fputs("unknown", out);
	else
		fprintf(out, "%ld", level);
	fprintf(out, "; user %u", geteuid());
}

static void describe_kernel(FILE *out)
{
	struct utsname kernel;

	uname(&kernel);
	fprintf(out, "%s %s %s %s", kernel.sysname, kernel.release, kernel.machine, kernel.version);
}

static void describe_suite(FILE *out)
{
	fprintf(out, SUITE_NAME " " SUITE_VERSION ", %zu-bit", 8 * sizeof(long));
}

static void describe_log(FILE *out)
{
	fputs(kernel_log_is_open() ? "watched for warnings" :
				     "/dev/kmsg cannot be read, so kernel warnings go unseen",
	      out);
}

static void describe_event(FILE *out)
{
	fprintf(out, "%s%s%s", settings.event, settings.counts ? ", which is to count " : "",
		settings.counts ?: "");
}

static void add_fact(FILE *out, const char *key, void (*describe)(FILE *))
{
	char *value;
	size_t size;
	FILE *stream = must(open_memstream(&value, &size));

	describe(stream);
	fclose(stream);
	fprintf(out, "# %s: ", key);
	for (const char *c = value; *c; c++)
		fputc(iscntrl((unsigned char)*c) ? '?' : *c, out);
	fputc('\n', out);
	free(value);
}

char *header_format(void)
{
	char *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	if (!setting_get("DESCRIBED")) {
		add_fact(out, FACT_SUITE, describe_suite);
		add_fact(out, FACT_KERNEL, describe_kernel);
		add_fact(out, "cpu", describe_cpu);
		add_fact(out, "pmus", describe_pmus);
		add_fact(out, "counters", describe_counters);
		add_fact(out, "hypervisor", describe_hypervisor);
		add_fact(out, "paranoid", describe_paranoid);
		add_fact(out, "dmesg", describe_log);
		if (settings.event && !settings.event_from_pmu)
			add_fact(out, "event", describe_event);
	}
	setting_set("DESCRIBED", "1");
	fclose(out);
	return text;
}

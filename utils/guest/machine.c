// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>

#include "lib/base/settings.h"
#include "lib/base/version.h"
#include "utils/guest/image.h"
#include "utils/guest/machine.h"
#include "utils/guest/protocol.h"

/* One instruction is one nanosecond and idle time is skipped, so each boot is like the last. */
#define DETERMINISTIC " -icount shift=0,sleep=off -rtc base=2020-01-01,clock=vm -seed 1"
/*
 * The crypto self-tests can outlast the boot, and an emulated counter would count them. The rest,
 * and arm64.nolva's shorter page tables, make each case's fork() and page faults cheaper.
 */
#define KERNEL_ARGS "panic=-1 cryptomgr.notests init_on_alloc=0 cgroup_disable=memory"

#define SPACE " \t\n"
#define GICV2_CPUS 8

#define ARM64_KERNEL \
	.kernel_args = "console=ttyAMA0 arm64.nolva", .magic = "ARM\x64", .magic_offset = 56
#define ARM64_CPU " -cpu max,pauth=off,sve=off"
#define ARM64_AT_EL2 "-M virt,virtualization=on,gic-version=3,dtb-randomness=off"
/* With page table isolation, QEMU would flush its TLB twice in each system call. */
#define X86_KERNEL                                                              \
	.kernel_args = "console=ttyS0,115200 mitigations=off", .magic = "HdrS", \
	.magic_offset = 0x202

/* docs/x86-pmu.md has the properties. Without noise, a bound might fit only a perfect machine. */
#define CPU_PROPERTY " -global x86_64-cpu."
#define NOISE                                                                        \
	CPU_PROPERTY "x-pmu-skid=200" CPU_PROPERTY "x-pmu-overcount=on" CPU_PROPERTY \
		     "x-pmu-cpi=3" CPU_PROPERTY "x-pmu-smi=100"
#define BARE_METAL CPU_PROPERTY "hypervisor=off"
#define INTEL "vendor=GenuineIntel,family=6,level=0x1a,"
#define AMD "vendor=AuthenticAMD,"
#define X86_PMU(guest, cpus, cpu)                                                                  \
	{                                                                                          \
		.name = (guest),                                                                   \
		X86_KERNEL,                                                                        \
		.options =                                                                         \
			"-M pc -m 768 -smp " #cpus " -cpu qemu64,pmu=on," cpu NOISE DETERMINISTIC, \
	}

static const struct machine machines[] = {
	{
		.name = "arm64",
		.qemu = "qemu-system-aarch64",
		.options = "-M virt,dtb-randomness=off -smp 2 -m 768" ARM64_CPU DETERMINISTIC,
		ARM64_KERNEL,
	},
	{
		.name = "big-little",
		.options = "-M virt,gic-version=3,its=off -smp 4 -m 768" ARM64_CPU DETERMINISTIC,
		ARM64_KERNEL,
	},
	{
		.name = "arm64-vhe",
		.options = ARM64_AT_EL2 " -smp 2 -m 768" ARM64_CPU DETERMINISTIC,
		ARM64_KERNEL,
	},
	{
		.name = "arm64-kvm",
		.options = ARM64_AT_EL2 " -smp 1 -m 1536" ARM64_CPU DETERMINISTIC,
		ARM64_KERNEL,
	},
	{
		.name = "ppc64le",
		.qemu = "qemu-system-ppc64",
		.options = "-M pseries,x-vof=on -cpu power9 -smp 2 -m 1024" DETERMINISTIC,
		.kernel_args = "console=hvc0",
	},
	{
		.name = "riscv64",
		.qemu = "qemu-system-riscv64",
		/* With -icount, QEMU 7.2 lets a CPU that waits in the firmware starve the other. */
		.options = "-M virt -cpu rv64,sscofpmf=on -smp 1 -m 768" DETERMINISTIC,
		.kernel_args = "console=ttyS0",
		.magic = "RSC\x05",
		.magic_offset = 56,
	},
	{
		.name = "x86_64",
		.qemu = "qemu-system-x86_64",
		.options = "-M pc -cpu qemu64 -smp 2 -m 768" DETERMINISTIC,
		X86_KERNEL,
	},
	X86_PMU("skylake", 2, INTEL "model=94,x-pmu-version=4" BARE_METAL),
	X86_PMU("sapphire-rapids", 2,
		INTEL "model=143,x-pmu-version=5,x-pmu-counters=8,x-pmu-fixed=4" BARE_METAL),
	X86_PMU("alder-lake", 4,
		INTEL "model=151,x-pmu-version=5,x-pmu-counters=6,x-pmu-atoms=0xc"),
	X86_PMU("zen2", 2, AMD "family=23,model=49,x-pmu-version=1"),
	X86_PMU("zen4", 2, AMD "family=25,model=17,xlevel=0x80000022"),
};

const struct machine *machine_find(const char *name)
{
	char names[256] = "";

	for (size_t i = 0; i < ARRAY_SIZE(machines); i++) {
		if (!strcmp(machines[i].name, name))
			return &machines[i];
		snprintf(names + strlen(names), sizeof(names) - strlen(names), " %s",
			 machines[i].name);
	}
	die("unknown guest '%s'; choose from%s", name, names);
}

void machine_check_kernel(const struct machine *machine, const char *image)
{
	image_unpack(machine, image);
}

/* What follows @option in @args, or NULL. As in QEMU, the last one counts. */
static const char *value_in(const char *args, const char *option)
{
	const char *value = NULL;

	for (const char *word = args; word && *word; word += strspn(word, SPACE)) {
		const char *rest = skip_prefix(word + !!skip_prefix(word, "--"), option);

		if (rest && strspn(rest, SPACE))
			value = rest + strspn(rest, SPACE);
		word += strcspn(word, SPACE);
	}
	return value;
}

/* The number in "-smp 4" or "-smp sockets=1,cpus=4", by the user's options or else the guest's. */
static const char *main_number(const struct options *options, const char *option, const char *key)
{
	const char *value = value_in(options->qemu_args, option) ?:
				    value_in(machine_find(options->vm)->options, option);
	const char *keyed = value ? strstr(value, key) : NULL;

	return keyed && keyed < value + strcspn(value, SPACE) ? keyed + strlen(key) : value ?: "";
}

u64 machine_cpus(const struct options *options)
{
	return strtoul(main_number(options, "-smp", "cpus="), NULL, 10);
}

u64 machine_memory_mb(const struct options *options)
{
	char *unit;
	double size = strtod(main_number(options, "-m", "size="), &unit);
	const char *units = "BKMGT", *found = *unit ? strchr(units, toupper(*unit)) : NULL;

	return size * (double)(1ULL << 10 * (found ? found - units : 2)) / (1 << 20);
}

static bool qemu_args_contain(const struct options *options, const char *text)
{
	return options->qemu_args && strstr(options->qemu_args, text);
}

bool machine_is_emulated(const struct options *options)
{
	char *words = must(strdup(options->qemu_args ?: "")), *rest = words, *word;
	bool kvm = false;

	/* -enable-kvm, -accel kvm or accel=kvm, but not a CPU model or a path with that in it. */
	for (const char *last = ""; (word = strsep(&rest, " \t\n,")); last = *word ? word : last) {
		word += strspn(word, "-");
		kvm |= !strcmp(word, "enable-kvm") || skip_prefix(word, "accel=kvm") ||
		       (!strcmp(last, "accel") && !strcmp(word, "kvm"));
	}
	free(words);
	return !kvm;
}

/* Only the emulator, in one thread, can count instructions. */
static bool is_one_thread(const struct options *options)
{
	return machine_is_emulated(options) && !qemu_args_contain(options, "thread=multi");
}

bool machine_runs_beside_itself(const struct options *options)
{
	const char *harmless = " -M -machine -cpu -smp -m -global -icount -seed -accel ";
	char *words = must(strdup(options->qemu_args ?: "")), *rest = words, *word, spaced[32];
	bool can = is_one_thread(options);

	while ((word = strsep(&rest, SPACE))) {
		snprintf(spaced, sizeof(spaced), " %s ", word);
		can &= word[0] != '-' || strstr(harmless, spaced);
	}
	free(words);
	return can;
}

static bool is_overridden(const struct options *options, const char *option)
{
	/* QEMU merges these. */
	if (!strcmp(option, "-M") || !strcmp(option, "-global"))
		return false;
	if (!strcmp(option, "-icount") && !is_one_thread(options))
		return true;
	return value_in(options->qemu_args, option);
}

/* Before 6.5, x86 waits for a second CPU without PAUSE, so under -icount that one never runs. */
static bool starves_a_second_cpu(const struct options *options, const char *kernel)
{
	u64 version = bzimage_version(kernel);

	return version && version < version_parse("6.5") && !is_overridden(options, "-icount");
}

/* The default of Arm's virt machine, GICv2, serves too few CPUs. A topology may come to any number. */
static bool needs_gicv3(const struct options *options)
{
	u64 cpus = machine_cpus(options);

	return !strcmp(options->vm, "arm64") && (!cpus || cpus > GICV2_CPUS);
}

static const char **argv;
static size_t argc;

static __printf(1, 2) void add_word(const char *format, ...)
{
	va_list args;
	char *word;

	va_start(args, format);
	if (vasprintf(&word, format, args) < 0)
		word = NULL;
	va_end(args);
	APPEND(argv, argc, must(word));
}

static void add_words(const char *text)
{
	while (*(text += strspn(text, SPACE))) {
		add_word("%.*s", (int)strcspn(text, SPACE), text);
		text += strcspn(text, SPACE);
	}
}

static void add_defaults(const struct machine *machine, const struct options *options,
			 const struct boot *boot)
{
	char *defaults = xasprintf("%s -display none", machine->options);

	for (char *option = strtok(defaults, " "); option; option = strtok(NULL, " ")) {
		const char *value = strtok(NULL, " ");

		if (is_overridden(options, option))
			continue;
		if (!strcmp(option, "-smp") && machine->qemu &&
		    starves_a_second_cpu(options, boot->kernel))
			value = "1";
		/* Otherwise the clock would race, on a whole core, while the user thinks. */
		if (!strcmp(option, "-icount") && boot->at_terminal)
			value = "shift=0,sleep=on";
		add_words(option);
		add_words(value);
	}
	free(defaults);
	if (needs_gicv3(options))
		add_words("-M gic-version=3");
}

static void add_console(const struct options *options, const struct boot *boot)
{
	char *text;
	size_t size;
	FILE *out;

	if (boot->without_console || is_overridden(options, "-serial"))
		return;
	out = must(open_memstream(&text, &size));
	fputs("stdio,id=console", out);
	/* Ctrl-C goes to the guest, and Ctrl-A X ends QEMU. */
	if (boot->at_terminal)
		fputs(",signal=off,mux=on", out);
	if (boot->at_terminal && options->console) {
		fputs(",logfile=", out);
		for (const char *c = options->console; *c; c++)
			fprintf(out, *c == ',' ? ",%c" : "%c", *c);
	}
	fclose(out);
	add_words("-serial chardev:console -chardev");
	APPEND(argv, argc, text);
}

static void add_kernel(const struct machine *machine, const struct options *options,
		       const struct boot *boot)
{
	add_words("-kernel");
	add_word("%s", image_unpack(machine, boot->kernel));
	add_words("-initrd");
	add_word("%s", boot->initramfs);
	add_words("-append");
	add_word("%s %s " KERNEL_ARGS "%s %s", machine->kernel_args,
		 options->console ? "loglevel=8" : "quiet", boot->gdb_socket ? " nokaslr" : "",
		 options->append ?: "");
}

static void add_snapshot(const struct boot *boot)
{
	add_words("-incoming");
	/* QEMU 8.2 added file:, and later ones refuse a regular file as fd:. */
	if (version_parse(setting_get("QEMU") ?: "") >= version_parse("8.2"))
		add_word("file:/proc/self/fd/%d", boot->snapshot);
	else
		add_word("fd:%d", boot->snapshot);
	add_words("-fw_cfg");
	add_word("name=" LOADER_ARCHIVE ",file=%s", boot->initramfs);
}

const char *const *machine_command(const struct options *options, const struct boot *boot)
{
	const struct machine *machine = machine_find(options->vm);

	while (argc)
		free((void *)argv[--argc]);
	if (!machine->qemu)
		add_word("%s/utils/guest/qemu.sh", setting_get("SOURCE") ?: ".");
	add_words(machine->qemu ?: machine->name);
	add_console(options, boot);
	add_defaults(machine, options, boot);
	add_words("-nodefaults -no-reboot");
	add_words(options->qemu_args ?: "");
	if (boot->gdb_socket) {
		add_words("-S -gdb");
		add_word("unix:%s,server=on,wait=off", boot->gdb_socket);
	}
	if (boot->snapshot)
		add_snapshot(boot);
	else
		add_kernel(machine, options, boot);
	APPEND(argv, argc, NULL);
	return argv;
}

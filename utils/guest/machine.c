// SPDX-License-Identifier: GPL-2.0
#include "lib/base/settings.h"
#include "lib/base/version.h"
#include "utils/guest/image.h"
#include "utils/guest/machine.h"

/* One instruction is one nanosecond and idle time is skipped, so each boot is like the last. */
#define DETERMINISTIC " -icount shift=0,sleep=off -rtc base=2020-01-01,clock=vm -seed 1"
/* The crypto self-tests can outlast the boot, and an emulated counter would count them. */
#define KERNEL_ARGS "quiet panic=-1 cryptomgr.notests"

#define ARM64_KERNEL .kernel_args = "console=ttyAMA0", .magic = "ARM\x64", .magic_offset = 56
#define ARM64_CPU " -cpu max,pauth=off,sve=off"
#define ARM64_AT_EL2 "-M virt,virtualization=on,gic-version=3,dtb-randomness=off"
#define X86_KERNEL .kernel_args = "console=ttyS0,115200", .magic = "HdrS", .magic_offset = 0x202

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

static bool is_overridden(const struct options *options, const char *option)
{
	char word[32];

	/* QEMU merges these. */
	if (!strcmp(option, "-M") || !strcmp(option, "-global"))
		return false;
	/* Only the emulator, in one thread, can count instructions. */
	if (!strcmp(option, "-icount") &&
	    (!machine_is_emulated(options) || qemu_args_contain(options, "thread=multi")))
		return true;
	snprintf(word, sizeof(word), "%s ", option);
	return qemu_args_contain(options, word);
}

/* Before 6.5, x86 waits for a second CPU without PAUSE, so under -icount that one never runs. */
static bool starves_a_second_cpu(const struct options *options, const char *kernel)
{
	u64 version = bzimage_version(kernel);

	return version && version < version_parse("6.5") && !is_overridden(options, "-icount");
}

const char *const *machine_command(const struct machine *machine, const struct options *options,
				   const char *kernel, const char *initramfs)
{
	static char *defaults, *additions, *kernel_args, *script;
	static const char **argv;
	size_t argc = 0;

	free(defaults);
	free(additions);
	free(kernel_args);
	defaults = xasprintf("%s -display none -serial stdio", machine->options);
	additions = xasprintf("-nodefaults -no-reboot %s",
			      options->qemu_args ? options->qemu_args : "");
	kernel_args = xasprintf("%s " KERNEL_ARGS " %s", machine->kernel_args,
				options->append ? options->append : "");

	if (machine->qemu) {
		APPEND(argv, argc, machine->qemu);
	} else {
		script =
			script ?: xasprintf("%s/utils/guest/qemu.sh", setting_get("SOURCE") ?: ".");
		APPEND(argv, argc, script);
		APPEND(argv, argc, machine->name);
	}
	for (char *option = strtok(defaults, " "); option; option = strtok(NULL, " ")) {
		const char *value = strtok(NULL, " ");

		if (is_overridden(options, option))
			continue;
		if (!strcmp(option, "-smp") && machine->qemu &&
		    starves_a_second_cpu(options, kernel))
			value = "1";
		APPEND(argv, argc, option);
		APPEND(argv, argc, value);
	}
	for (char *word = strtok(additions, " \t\n"); word; word = strtok(NULL, " \t\n"))
		APPEND(argv, argc, word);

	const char *boot[] = { "-kernel", image_unpack(machine, kernel),
			       "-initrd", initramfs,
			       "-append", kernel_args,
			       NULL };

	for (size_t i = 0; i < ARRAY_SIZE(boot); i++)
		APPEND(argv, argc, boot[i]);
	return argv;
}
